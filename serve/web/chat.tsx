/** The conversation with the designer. */
import { useEffect, useRef, useState } from "preact/hooks";
import { ask } from "./api";
import { useAction } from "./hooks";
import { counted, Trouble } from "./parts";
import type { Project, Say, Simulation, Step, Turn } from "./project";

const DOING: Record<string, string> = { delegate: "Hand-off", build_game: "Build" };

export function Simulated({ found }: { found: Simulation }) {
  return (
    <figure class="simulated">
      <img alt={`The chart of ${found.id}`} src={`data:image/svg+xml,${encodeURIComponent(found.svg)}`} />
      <figcaption class="hint">
        {counted(found.trials, "trial")}:{" "}
        {Object.entries(found.figures)
          .map(([name, value]) => `${name} ${value.toLocaleString("en", { maximumSignificantDigits: 3 })}`)
          .join(" · ")}
      </figcaption>
      {found.problems.map((problem) => (
        <p class="notice">{problem}</p>
      ))}
    </figure>
  );
}

const size = (steps: Step[]): number => steps.reduce((sum, step) => sum + 1 + size(step.steps), 0);

function Steps({ steps, live }: { steps: Step[]; live: boolean }) {
  return steps.map(({ name, about, result, failed, steps }) => (
    <details class={failed ? "step failed" : "step"} open={live && result === null && steps.length > 0}>
      <summary>
        <b>{DOING[name] ?? name}</b> {about}
      </summary>
      <Steps steps={steps} live={live} />
      <p>{result ?? "…"}</p>
    </details>
  ));
}

function Answer({ turn, project }: { turn: Turn; project: Project }) {
  const games = project.builds.filter(({ runId, gameId }) => gameId && turn.builds.includes(runId));
  return (
    <>
      {turn.steps.length > 0 && (
        <details class="trace" open={turn.status === "running"}>
          <summary>{counted(size(turn.steps), "step")}</summary>
          <Steps steps={turn.steps} live={turn.status === "running"} />
        </details>
      )}
      {turn.simulations.map((found) => (
        <Simulated found={found} />
      ))}
      {turn.reply && <p class="said">{turn.reply}</p>}
      {turn.fileRefs.length > 0 && (
        <p class="row">
          {turn.fileRefs.map(({ id, change }) => (
            <a class="badge good" href={`#/designer/${project.name}/${id}`} title={change}>
              {change === "removed" ? <s>{id}</s> : id}
            </a>
          ))}
        </p>
      )}
      {games.map(({ gameId, stale }) => (
        <a class="built" href={`#/games/${gameId}/1`}>
          <img alt="Play the game" src={`/games/${gameId}/versions/1/thumbnail`} />
          {stale && <span class="badge">stale</span>}
        </a>
      ))}
      {turn.reason && turn.reason !== turn.reply && <p class="notice bad">{turn.reason}</p>}
    </>
  );
}

interface Props {
  project: Project;
  turns: Turn[];
  running: string | undefined;
  hasModel: boolean;
  say: (turn: Say) => Promise<void>;
  follow: (path: string) => Promise<void>;
  earlier: (() => void) | undefined;
}

export function Chat({ project, turns, running, hasModel, say, follow, earlier }: Props) {
  const draft = `playproof.message.${project.name}`;
  const [message, setMessage] = useState(sessionStorage.getItem(draft) ?? "");
  const [plan, setPlan] = useState<boolean>();
  const { error, act } = useAction();
  const log = useRef<HTMLDivElement>(null);
  const [last, { pending }] = [turns.at(-1), project];
  useEffect(() => log.current?.scrollTo(0, log.current.scrollHeight), [JSON.stringify(last), running, pending?.text]);
  const write = (text: string) => {
    setMessage(text);
    sessionStorage.setItem(draft, text);
  };
  const send = act(async () => {
    if (running || !message.trim()) return;
    await say({ message, ...(plan !== undefined && { plan }) });
    write("");
    setPlan(undefined);
  });
  const waiting = !running && pending;
  const asking = waiting && turns.findLast(({ pause }) => pause);
  return (
    <section class="chat panel" aria-label="Conversation">
      <div class="log" ref={log} aria-live="polite">
        {earlier && (
          <button type="button" onClick={earlier}>
            Earlier
          </button>
        )}
        {!hasModel && (
          <p class="notice">
            The designer needs a model to talk with: <a href="#/settings">add one</a>. Without one you can still edit,
            simulate, export and build.
          </p>
        )}
        {hasModel && !turns.length && <p class="hint">Say what you have in mind. One line is enough.</p>}
        {turns.map((turn) => (
          <article key={turn.runId}>
            <p class="said mine">{turn.message}</p>
            <Answer turn={turn} project={project} />
            {turn.pause && turn !== asking && (
              <p class="said">
                {[turn.pause.text, ...turn.pause.options.map((each, at) => `${at + 1}. ${each}`)].join("\n")}
              </p>
            )}
          </article>
        ))}
        {waiting && (
          <div class="pause notice">
            <b>{waiting.text}</b>
            {waiting.options.map((option, at) =>
              waiting.kind === "decision" ? (
                <button type="button" onClick={act(() => say({ message: option }))}>
                  {option}
                </button>
              ) : (
                <p>{`${at + 1}. ${option}`}</p>
              ),
            )}
            {waiting.kind === "plan" && (
              <button type="button" class="primary" onClick={act(() => say({ accept: true }))}>
                Accept the plan
              </button>
            )}
          </div>
        )}
        {running && (
          <p class="row">
            <span class="hint">Working…</span>
            <button type="button" onClick={act(() => ask("POST", `/runs/${running}/cancel`))}>
              Stop
            </button>
          </p>
        )}
        {!running && last && ["blocked", "cancelled"].includes(last.status) && (
          <button type="button" onClick={act(() => follow(`/runs/${last.runId}/resume`))}>
            Resume
          </button>
        )}
      </div>
      <Trouble error={error} />
      <form class="composer" onSubmit={send}>
        <textarea
          aria-label="Message"
          placeholder={waiting ? "Your answer…" : "An idea, a change or a question…"}
          rows={2}
          value={message}
          onInput={(event) => write(event.currentTarget.value)}
          onKeyDown={(event) => event.key === "Enter" && !event.shiftKey && !event.isComposing && send(event)}
        />
        <div class="row">
          <label class="row hint">
            <input
              type="checkbox"
              checked={plan ?? project.planning}
              onChange={(event) => setPlan(event.currentTarget.checked)}
            />
            Plan first
          </label>
          <button type="submit" class="primary" disabled={Boolean(running) || !message.trim()}>
            Send
          </button>
        </div>
      </form>
    </section>
  );
}
