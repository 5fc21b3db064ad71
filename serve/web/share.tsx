/** Publishing a version, withdrawing it, and deleting the game. */
import { useState } from "preact/hooks";
import { ask, type Choice, type GameHistory, type VersionInfo } from "./api";
import { go, useAction } from "./hooks";
import { Trouble } from "./parts";

interface Props {
  game: GameHistory;
  shown: VersionInfo;
  choice: Choice;
  changed: () => void;
}

export function Share({ game, shown: { version }, choice, changed }: Props) {
  const [name, setName] = useState("");
  const { busy, error, act } = useAction();
  const path = `/games/${game.gameId}`;
  const byPerson = choice.model === "composer";
  const publish = act(() => ask("POST", `${path}/publish`, { version, reviewedBy: name }).finally(changed));
  const remove = act(async () => {
    if (!confirm(`Delete “${game.title}” with all of its versions?`)) return;
    await ask("DELETE", path);
    go("/");
  });
  return (
    <>
      {game.publishedVersion && (
        <div class="notice good row">
          <span>
            Version {game.publishedVersion} is <a href={`#/feed/${game.gameId}`}>in the feed</a>.
          </span>
          <button type="button" onClick={act(() => ask("DELETE", `${path}/publish`).then(changed))}>
            Withdraw
          </button>
        </div>
      )}
      {game.publishedVersion !== version && (
        <form class="fields" onSubmit={publish}>
          <p>
            A game is checked for links, fake logins and abuse before others see it.{" "}
            {byPerson ? "With no model set, you review its content yourself." : "Your model reviews its text and code."}
          </p>
          <label>
            I have played it, and it is fit for anyone. My name{byPerson ? "" : " (needed if it has image files)"}:
            <input
              value={name}
              required={byPerson}
              maxLength={100}
              onInput={(event) => setName(event.currentTarget.value)}
            />
          </label>
          <button type="submit" class="primary" disabled={busy}>
            {busy ? "Reviewing…" : `Publish version ${version}`}
          </button>
        </form>
      )}
      <Trouble error={error} />
      <ul class="steps">
        {game.reviews
          .filter((review) => review.version === version)
          .map(({ passed, reviewer }) => (
            <li class={passed ? "pass" : "fail"}>Reviewed by {reviewer}</li>
          ))}
      </ul>
      <button type="button" class="danger" onClick={remove}>
        Delete this game
      </button>
    </>
  );
}
