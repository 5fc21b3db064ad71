/** Reading a version: its history, its diff, its source and its proof. */
import { useState } from "preact/hooks";
import { type Details, type GameHistory, type VersionInfo, versionPath } from "./api";
import { useAnswer } from "./hooks";
import { GATES, Trouble } from "./parts";

const LINE_KINDS: Record<string, string> = { "+": "added", "-": "removed", "@": "place" };

export function Versions({ game, shown }: { game: GameHistory; shown: VersionInfo }) {
  const diff = useAnswer<string>(shown.baseVersion ? `${versionPath(shown)}/diff` : null);
  return (
    <>
      <ol class="versions">
        {game.versions.toReversed().map(({ version, note, createdAt }) => (
          <li key={version}>
            <a href={`#/games/${game.gameId}/${version}/versions`} aria-current={version === shown.version}>
              <b>Version {version}</b>
              {version === game.version && <span class="badge good">current</span>}
              {version === game.publishedVersion && <span class="badge">published</span>}
              <time>{new Date(createdAt).toLocaleString([], { dateStyle: "short", timeStyle: "short" })}</time>
              <p>{note}</p>
            </a>
          </li>
        ))}
      </ol>
      <Trouble error={diff.error} />
      {diff.value && (
        <>
          <h3>Changes from version {shown.baseVersion}</h3>
          <pre class="diff">
            {diff.value.split("\n").map((line) => (
              <span class={/^(\+\+\+|---) /.test(line) ? "place" : LINE_KINDS[line[0] ?? ""]}>{line}</span>
            ))}
          </pre>
        </>
      )}
    </>
  );
}

export function SourceView({ shown, details }: { shown: VersionInfo; details: Details }) {
  const paths = Object.keys(details.files);
  const [path, setPath] = useState(paths.at(-1) as string);
  return (
    <>
      <div class="row">
        <select aria-label="File" value={path} onChange={(event) => setPath(event.currentTarget.value)}>
          {paths.map((each) => (
            <option key={each}>{each}</option>
          ))}
        </select>
        <a class="button" href={`${versionPath(shown)}/export?kind=npm`}>
          npm project
        </a>
        <a class="button" href={`${versionPath(shown)}/export`}>
          Portal zip
        </a>
      </div>
      <pre class="source">
        {details.files[path]?.split("\n").map((line) => (
          <span>{line}</span>
        ))}
      </pre>
    </>
  );
}

export function ProofView({ details: { verdict, game } }: { details: Details }) {
  const warnings = Object.values(verdict.gates).flatMap(({ findings }) => findings);
  return (
    <>
      <p>
        The player shows a bot's recorded run of {Math.round(verdict.playedSeconds)} seconds, replayed on the very file
        that you get.
      </p>
      <ul class="gates">
        {Object.entries(GATES).map(([gate, label]) => (
          <li class={verdict.gates[gate]?.pass ? "pass" : "fail"}>{label}</li>
        ))}
      </ul>
      <h3>Checked in play</h3>
      <ul class="steps">
        {game.claims.map(({ says }) => (
          <li class="pass">{says}</li>
        ))}
      </ul>
      {warnings.map(({ message }) => (
        <p class="remark">{message}</p>
      ))}
    </>
  );
}
