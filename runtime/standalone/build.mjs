// Bundles the game into dist/game.js: `npm install`, then `npm run build`, then open dist/index.html.
import { copyFile, readFile } from "node:fs/promises";
import { resolve, sep } from "node:path";
import { build } from "esbuild";

// Game code gets a seeded Math and a game clock, so that it plays the same everywhere.
const { replaced } = JSON.parse(await readFile("package.json", "utf8")).playproof;
const prelude = {
  name: "prelude",
  setup({ onLoad }) {
    onLoad({ filter: /\.js$/ }, async ({ path }) => {
      if (!path.startsWith(resolve("src") + sep)) return;
      const code = await readFile(path, "utf8");
      const names = replaced.filter(
        (name) => !new RegExp(`^(export )?(const|let|var|function|class) ${name}\\b`, "m").test(code),
      );
      return { contents: `import {${names}} from "playproof/sim/globals";${code}` };
    });
  },
};

await build({
  entryPoints: ["src/main.js"],
  outfile: "dist/game.js",
  bundle: true,
  minify: true,
  format: "iife",
  globalName: "__GameBundle",
  target: "es2022",
  banner: { js: '"use strict";' },
  loader: { ".css": "text" },
  alias: { playproof: "./runtime", littlejsengine: "./node_modules/littlejsengine/dist/littlejs.esm.min.js" },
  plugins: [prelude],
});
await copyFile("index.html", "dist/index.html");
