/** Changing the version on show, with words or sliders. */
import { useState } from "preact/hooks";
import { ask, type Details, type Run, type Tunable, type VersionInfo } from "./api";
import { useAction, useAnswer } from "./hooks";
import { Trouble } from "./parts";
import { Progress } from "./progress";

const spaced = (key: string) => key.replace(/([a-z])([A-Z])/g, "$1 $2").toLowerCase();

function step({ value, min, max }: Tunable): number {
  if ([value, min, max].every(Number.isInteger)) return 1;
  return Math.min(0.01, 10 ** Math.floor(Math.log10((max - min) / 20)));
}

function Outcome({ runId }: { runId: string }) {
  const run = useAnswer<Run>(`/runs/${runId}`).value;
  if (!run) return null;
  return (
    <>
      {run.changes.length > 0 && <p class="notice good">{run.changes.join(" ")}</p>}
      {run.unmet.length > 0 && <p class="notice">Not done: {run.unmet.join("; ")}</p>}
      {run.warnings.length > 0 && <p class="notice">{run.warnings.join(" ")}</p>}
    </>
  );
}

export function Change({ shown, details, made }: { shown: VersionInfo; details: Details; made: (run: Run) => void }) {
  const [request, setRequest] = useState("");
  const [values, setValues] = useState<Record<string, number>>({});
  const [runId, setRunId] = useState<string>();
  const { busy, error, act } = useAction();
  const { config } = details.game;
  const moved = Object.fromEntries(Object.entries(values).filter(([key, value]) => value !== config[key]?.value));
  const send = (change: object) =>
    act(async () => {
      const order = { gameId: shown.gameId, baseVersion: shown.version, ...change };
      setRunId((await ask<Run>("POST", "/studio/modify", order)).runId);
    });
  const sliders = Object.entries(config).filter(([, { min, max }]) => min < max);
  return (
    <>
      {!runId && <Outcome runId={shown.runId} />}
      <form class="row" onSubmit={send({ request })}>
        <input
          aria-label="Ask for a change"
          placeholder="Try “make it easier”"
          value={request}
          onInput={(event) => setRequest(event.currentTarget.value)}
        />
        <button type="submit" class="primary" disabled={busy || !request.trim()}>
          Change
        </button>
      </form>
      <Trouble error={error} />
      {runId && <Progress key={runId} runId={runId} done={made} />}
      {sliders.length > 0 && (
        <form class="sliders" onSubmit={send({ set: moved })}>
          {sliders.map(([key, tunable]) => (
            <label key={key} class={key in moved ? "moved" : ""}>
              <span>{spaced(key)}</span>
              <input
                type="range"
                aria-label={spaced(key)}
                min={tunable.min}
                max={tunable.max}
                step={step(tunable)}
                value={values[key] ?? tunable.value}
                onInput={(event) => setValues({ ...values, [key]: event.currentTarget.valueAsNumber })}
              />
              <output>{values[key] ?? tunable.value}</output>
            </label>
          ))}
          <button type="submit" disabled={busy || !Object.keys(moved).length}>
            Apply the numbers
          </button>
        </form>
      )}
      <p class="hint">Bots play every change before you get it. Each is a new version, so you can always go back.</p>
    </>
  );
}
