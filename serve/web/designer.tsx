/** The designer: its projects, and one of them with the conversation beside the document. */
import { useEffect, useState } from "preact/hooks";
import { ask, type Choice, type Run } from "./api";
import { Chat } from "./chat";
import { Document } from "./document";
import { go, useAction, useAnswer } from "./hooks";
import { dollars, Trouble } from "./parts";
import { type Project, type ProjectInfo, projectPath, type Say, type Turn } from "./project";

const LABELS = ["idea", "in progress", "playtesting", "done", "shelved"];
const TURNS_AT_FIRST = 30;
const REFRESH_MS = 150;

export function ProjectsScreen() {
  const [name, setName] = useState("");
  const { value: projects, error } = useAnswer<ProjectInfo[]>("/designer/projects");
  const action = useAction();
  const start = action.act(async () => go(`/designer/${(await ask<Project>("PUT", projectPath(name), {})).name}`));
  return (
    <div class="narrow projects">
      <h1>Talk a game through, test its numbers, then build it</h1>
      <form class="row" onSubmit={start}>
        <input
          aria-label="Project name"
          placeholder="A name for the project"
          value={name}
          onInput={(event) => setName(event.currentTarget.value)}
        />
        <button type="submit" class="primary" disabled={!name.trim()}>
          Start
        </button>
      </form>
      <Trouble error={error ?? action.error} />
      {projects?.map(({ name, title, label }) => (
        <a class="panel row" href={`#/designer/${name}`}>
          <span>
            {title} {title !== name && <small>{name}</small>}
          </span>
          {label && <span class="badge">{label}</span>}
        </a>
      ))}
    </div>
  );
}

function usage({ usage: { reported, estimated, cost } }: Project): string {
  const kinds = Object.entries({ reported, estimated }).filter(([, { calls }]) => calls);
  const said = kinds.map(([kind, { input, output }]) => `${(input + output).toLocaleString()} tokens ${kind}`);
  return [...said, ...(cost ? [dollars(cost)] : [])].join(" · ");
}

export function ProjectScreen({ route, choice }: { route: string[]; choice: Choice }) {
  const [name = "", ...opened] = route.map(decodeURIComponent);
  const [latest, setLatest] = useState(TURNS_AT_FIRST);
  const [started, setStarted] = useState<string>();
  const path = projectPath(name);
  const { value: project, error, reload: reloadProject } = useAnswer<Project>(path);
  const { value: turns = [], reload: reloadTurns } = useAnswer<Turn[]>(`${path}/turns?latest=${latest}`);
  const action = useAction();
  const reload = () => [reloadProject(), reloadTurns()];
  const running = started ?? turns.findLast(({ status }) => status === "running")?.runId;

  useEffect(() => {
    if (!running) return;
    let timer = 0;
    const stream = new EventSource(`/runs/${running}/events`);
    stream.onmessage = () => {
      clearTimeout(timer);
      timer = setTimeout(reload, REFRESH_MS);
    };
    // The stream ends when the turn stops. If the service was only restarting, the browser opens it again.
    stream.onerror = async () => {
      const now = await ask<Run>("GET", `/runs/${running}`).catch(() => null);
      if (!now || now.status === "queued" || now.status === "running") return;
      stream.close();
      setStarted(undefined);
      reload();
    };
    return () => stream.close();
  }, [running]);

  if (!project) return <Trouble error={error} />;
  const follow = async (path: string, body?: unknown) => setStarted((await ask<Run>("POST", path, body)).runId);
  const say = (turn: Say) => follow("/designer/messages", { project: name, ...turn });
  const build = project.builds.find(({ gameId }) => gameId);
  const remove = action.act(async () => {
    if (confirm("Delete this document and its conversation? Its games stay."))
      await ask("DELETE", path).then(() => go("/designer"));
  });
  return (
    <div class="designer">
      <header class="row">
        <h1>{project.title}</h1>
        <select
          aria-label="Status"
          value={project.label}
          onChange={({ currentTarget: { value } }) =>
            action.act(() => ask("PUT", path, { label: value }).then(reload))()
          }
        >
          {[...new Set(["", ...LABELS, project.label])].map((label) => (
            <option value={label}>{label || "No status"}</option>
          ))}
        </select>
        <small>{usage(project)}</small>
        {build && (
          <a class="button" href={`#/games/${build.gameId}/1`}>
            Play {build.stale && <span class="badge">stale</span>}
          </a>
        )}
        <a class="button" href={`${path}/export`} download={`${project.name}.md`}>
          Export
        </a>
        <button
          type="button"
          class="primary"
          disabled={Boolean(running)}
          onClick={action.act(() => say({ build: true }))}
        >
          Build it
        </button>
        <Trouble error={action.error} />
      </header>
      <Chat
        {...{ project, turns, running, say, follow }}
        hasModel={choice.model !== "composer"}
        earlier={turns.length >= latest ? () => setLatest(latest * 4) : undefined}
      />
      <Document {...{ project, say }} opened={opened.join("/")} busy={Boolean(running)} changed={reload}>
        <button type="button" class="danger" onClick={remove}>
          Delete the project
        </button>
      </Document>
    </div>
  );
}
