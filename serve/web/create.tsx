/** The first screen: a sentence, and the games made so far. */
import { useState } from "preact/hooks";
import { ask, type Choice, type GameInfo, type Run, upload } from "./api";
import { go, useAction, useAnswer } from "./hooks";
import { Card, counted, Trouble } from "./parts";

const IDEAS = [
  "a cat catches falling fish and dodges bombs, 3 lives",
  "a frog platformer in the snow",
  "a match-3 game with pandas and foxes",
  "snake for two players",
];
const PAGE = 24;
const DRAFT = "playproof.brief";

export function CreateScreen({ choice }: { choice: Choice }) {
  const [brief, setBrief] = useState(sessionStorage.getItem(DRAFT) ?? "");
  const [difficulty, setDifficulty] = useState("");
  const [picture, setPicture] = useState<File>();
  const [page, setPage] = useState(0);
  const { busy, error, act } = useAction();
  const games = useAnswer<GameInfo[]>(`/games?limit=${PAGE + 1}&offset=${page * PAGE}`);
  const runs = useAnswer<Run[]>("/runs?limit=20").value ?? [];
  const unfinished = runs.filter(
    ({ status, kind }) => !["safety", "talk"].includes(kind) && ["queued", "running", "blocked"].includes(status),
  );
  const write = (text: string) => {
    setBrief(text);
    sessionStorage.setItem(DRAFT, text); // a brief that is refused is still there to mend
  };
  const make = act(async () => {
    const assets = picture ? { player: await upload(picture) } : {};
    go(`/runs/${(await ask<Run>("POST", "/studio/create", { brief, assets, difficulty: difficulty || null })).runId}`);
  });
  return (
    <>
      <section class="hero">
        <h1>
          One sentence. <em>A game that's proven playable.</em>
        </h1>
        <form class="composer" onSubmit={make}>
          <textarea
            aria-label="Describe your game"
            placeholder="Describe your game…"
            rows={3}
            value={brief}
            onInput={(event) => write(event.currentTarget.value)}
            onKeyDown={(event) => event.key === "Enter" && !event.shiftKey && !event.isComposing && make(event)}
          />
          <div class="row">
            <select
              aria-label="Difficulty"
              value={difficulty}
              onChange={(event) => setDifficulty(event.currentTarget.value)}
            >
              <option value="">Any difficulty</option>
              <option value="easy">Easy</option>
              <option value="normal">Normal</option>
              <option value="hard">Hard</option>
            </select>
            <label class="button file">
              {picture?.name ?? "Your picture as the hero"}
              <input type="file" accept="image/*" onChange={(event) => setPicture(event.currentTarget.files?.[0])} />
            </label>
            <button type="submit" class="primary" disabled={busy || !brief.trim()}>
              Make it
            </button>
          </div>
        </form>
        <Trouble error={error} />
        <div class="ideas">
          {IDEAS.map((idea) => (
            <button type="button" onClick={() => write(idea)}>
              {idea}
            </button>
          ))}
        </div>
        {choice.model === "composer" && (
          <p class="hint">
            No model is set, so games are variations on built-in recipes. <a href="#/settings">Add a model</a> to make
            anything.
          </p>
        )}
      </section>
      {unfinished.map(({ runId, brief, status }) => (
        <a class="unfinished" href={`#/runs/${runId}`}>
          <span class="badge">{status}</span> {brief}
        </a>
      ))}
      <Trouble error={games.error} />
      {Boolean(games.value?.length) && <h2>Your games</h2>}
      <div class="cards">
        {games.value?.slice(0, PAGE).map((game) => (
          <Card key={game.gameId} game={game} href={`#/games/${game.gameId}/${game.version}`}>
            <p>
              {counted(game.latestVersion, "version")}{" "}
              {game.publishedVersion && <span class="badge good">published</span>}
            </p>
          </Card>
        ))}
      </div>
      <div class="row pager">
        {page > 0 && (
          <button type="button" onClick={() => setPage(page - 1)}>
            Newer
          </button>
        )}
        {(games.value?.length ?? 0) > PAGE && (
          <button type="button" onClick={() => setPage(page + 1)}>
            Older
          </button>
        )}
      </div>
    </>
  );
}
