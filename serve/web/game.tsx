/** One version of a game, with the tools to change it beside it. */
import { ask, type Choice, type Details, type GameHistory, type Run, versionPath } from "./api";
import { Change } from "./change";
import { go, useAction, useAnswer } from "./hooks";
import { ProofView, SourceView, Versions } from "./inspect";
import { Player, Trouble } from "./parts";
import { Share } from "./share";

const TABS = { change: "Change", versions: "Versions", source: "Source", proof: "Proof", share: "Publish" };

export function GameScreen({ route, choice }: { route: string[]; choice: Choice }) {
  const [gameId, number, tab = "change"] = route;
  const { value: game, error, reload } = useAnswer<GameHistory>(`/games/${gameId}`);
  const shown = game?.versions.find(({ version }) => version === Number(number ?? game.version));
  const details = useAnswer<Details>(shown ? versionPath(shown) : null).value;
  const action = useAction();
  if (!game || !shown) return <Trouble error={error} />;

  const { version, title } = shown;
  const accept = action.act(() => ask("POST", `/games/${gameId}/accept`, { version }).then(reload));
  const made = (run: Run) => {
    reload();
    go(`/games/${gameId}/${run.version}`);
  };
  return (
    <div class="workbench">
      <header class="row">
        <h1>{title}</h1>
        <span class={version === game.version ? "badge good" : "badge"}>
          Version {version} · {version === game.version ? "current" : version > game.version ? "preview" : "earlier"}
        </span>
        {version !== game.version && (
          <button type="button" class="primary" onClick={accept}>
            {version > game.version ? "Keep this version" : "Go back to this version"}
          </button>
        )}
        {game.project && (
          <a class={game.stale ? "badge" : "badge good"} href={`#/designer/${game.project}`}>
            {game.stale ? "Stale: its design has changed" : "As designed"}
          </a>
        )}
        <a class="button" href={shown.url} target="_blank" rel="noopener">
          Open alone
        </a>
      </header>
      <Player url={tab === "proof" ? `${versionPath(shown)}/proof` : shown.url} title={title} />
      <aside class="panel">
        <nav class="tabs" aria-label="Tools">
          {Object.entries(TABS).map(([name, label]) => (
            <a href={`#/games/${gameId}/${version}/${name}`} aria-current={name === tab}>
              {label}
            </a>
          ))}
        </nav>
        <div class="tool" key={version}>
          <Trouble error={action.error} />
          {details && (
            // It stays alive under the other tabs, so that a change in progress is not lost from sight.
            <div class="contents" hidden={tab !== "change"}>
              <Change shown={shown} details={details} made={made} />
            </div>
          )}
          {tab === "versions" && <Versions game={game} shown={shown} />}
          {tab === "source" && details && <SourceView shown={shown} details={details} />}
          {tab === "proof" && details && <ProofView details={details} />}
          {tab === "share" && <Share game={game} shown={shown} choice={choice} changed={reload} />}
        </div>
      </aside>
    </div>
  );
}
