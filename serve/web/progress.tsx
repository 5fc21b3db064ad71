/** A run as it happens: its roles, its gates and what went wrong on the way. */
import { useEffect, useState } from "preact/hooks";
import { ask, type Run, type RunEvent } from "./api";
import { go, useAction, useAnswer } from "./hooks";
import { GATES, Trouble } from "./parts";

const STEPS: Record<string, string> = {
  classify: "Reading the brief",
  design: "Designing",
  logic: "Writing the code",
  config: "Building the levels",
  asset: "Making art and music",
  modify: "Making the change",
  repair: "Repairing",
  redesign: "Correcting the claims",
  review: "Reviewing the story",
  player: "Asking a player",
  tune: "Tuning the numbers",
  play: "Playing it through",
};
const NODES_SHOWN = ["modify", "tune", "play"];
const STOPS: Record<string, string> = {
  failed: "It did not pass",
  refused: "That cannot be done",
  blocked: "Something is in the way",
  cancelled: "Cancelled",
};

interface Step {
  name: string;
  state: "busy" | "pass" | "fail";
  seconds?: number | null;
}

function digest(events: RunEvent[]) {
  const steps: Step[] = [];
  let gates: Record<string, string> = {};
  for (const { kind, node, name, message, seconds } of events) {
    const isNode = NODES_SHOWN.includes(node);
    const subject = isNode ? node : name;
    const open = steps.findLast((step) => step.name === subject && step.state === "busy");
    if (kind === (isNode ? "started" : "asked") && !open) steps.push({ name: subject, state: "busy" });
    if (open && (isNode ? kind === "finished" || kind === "failure" : kind === "answered"))
      Object.assign(open, { state: kind === "failure" ? "fail" : "pass", seconds });
    if (kind === "stopped") for (const step of steps) if (step.state === "busy") step.state = "fail";
    if (kind === "started" && node === "play")
      gates = Object.fromEntries(Object.keys(GATES).map((gate) => [gate, "busy"]));
    if (kind === "gate") gates[name] = message;
  }
  return { steps, gates, remarks: events.filter(({ kind }) => ["failure", "note", "warning"].includes(kind)) };
}

export function Progress({ runId, done }: { runId: string; done: (run: Run) => void }) {
  const [events, setEvents] = useState<RunEvent[]>([]);
  const [round, setRound] = useState(0);
  const { value: run, error, reload } = useAnswer<Run>(`/runs/${runId}`);
  const action = useAction();
  const active = run?.status === "queued" || run?.status === "running";
  const over = Boolean(run) && !active;

  useEffect(() => {
    setEvents([]);
    const stream = new EventSource(`/runs/${runId}/events`);
    stream.onmessage = ({ data }) => setEvents((earlier) => [...earlier, JSON.parse(data)]);
    // The stream ends when the run stops. If the service was only restarting, the browser opens it again.
    stream.onerror = async () => {
      const now = await ask<Run>("GET", `/runs/${runId}`).catch(() => null);
      if (!now || now.status === "queued" || now.status === "running") return;
      stream.close();
      reload();
    };
    return () => stream.close();
  }, [runId, round]);
  useEffect(() => void (run?.status === "succeeded" && done(run)), [run?.status]);

  const { steps, gates, remarks } = digest(events);
  const post = (verb: string) =>
    action.act(async () => {
      await ask("POST", `/runs/${runId}/${verb}`);
      reload();
      setRound(round + 1);
    });
  return (
    <section class="progress" aria-live="polite">
      <ol class="steps">
        {!steps.length && active && <li class="busy">Waiting its turn</li>}
        {steps.map(({ name, state, seconds }) => (
          <li class={state}>
            {STEPS[name] ?? name}
            <small>{seconds == null ? "" : `${seconds.toFixed(1)} s`}</small>
          </li>
        ))}
      </ol>
      {(!over || Object.keys(gates).length > 0) && (
        <ul class="gates">
          {Object.entries(GATES).map(([gate, label]) => (
            <li class={over && gates[gate] === "busy" ? "" : gates[gate]}>{label}</li>
          ))}
        </ul>
      )}
      {remarks
        .slice(-3)
        .map(({ kind, message }) => (over && kind === "failure" ? null : <p class="remark">{message}</p>))}
      {run && STOPS[run.status] && (
        <div class="notice bad" role="alert">
          <b>{STOPS[run.status]}.</b> {run.status === "cancelled" ? "" : run.reason}{" "}
          {["needs_model", "bad_key", "unknown_model", "no_server"].includes(run.errorCode ?? "") && (
            <a href="#/settings">Open the settings</a>
          )}
        </div>
      )}
      <Trouble error={error ?? action.error} />
      {active && (
        <button type="button" onClick={post("cancel")}>
          Cancel
        </button>
      )}
      {run?.errorCode === "unknown_model" && <p class="hint">A run keeps its model's name, so then start a new one.</p>}
      {(run?.status === "blocked" || run?.status === "cancelled") && run.errorCode !== "unknown_model" && (
        <button type="button" onClick={post("resume")}>
          Resume
        </button>
      )}
    </section>
  );
}

export function RunScreen({ runId }: { runId: string }) {
  const { value: run } = useAnswer<Run>(`/runs/${runId}`);
  const open = ({ gameId, version }: Run) => (gameId ? location.replace(`#/games/${gameId}/${version}`) : go("/"));
  return (
    <div class="narrow">
      <a class="back" href="#/">
        ← Create
      </a>
      <h1 class="brief">{run?.brief}</h1>
      <div class="panel">
        <Progress runId={runId} done={open} />
      </div>
    </div>
  );
}
