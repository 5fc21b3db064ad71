/** The design document: every object, and an editor for the one that is open. */
import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { ask } from "./api";
import { Simulated } from "./chat";
import { go, useAction } from "./hooks";
import { Trouble } from "./parts";
import { type Content, type DesignObject, type Project, projectPath, type Say, type Simulation } from "./project";
import STARTERS from "./starters.json";

interface Shared {
  project: Project;
  busy: boolean;
  say: (turn: Say) => Promise<void>;
  changed: () => void;
}

const objectPath = (project: Project, id: string) =>
  `${projectPath(project.name)}/objects/${id.split("/").map(encodeURIComponent).join("/")}`;

/** What is being typed, with the revision that it began from. */
function draftOf({ revision, content: { title, text = "", numbers = {}, ...more } }: DesignObject) {
  const lines = Object.entries(numbers).map(([name, value]) => `${name} = ${value}`);
  return {
    revision,
    title,
    text,
    numbers: lines.join("\n"),
    more: Object.keys(more).length ? JSON.stringify(more, null, 2) : "",
  };
}

function contentOf({ title, text, numbers, more }: ReturnType<typeof draftOf>): Content {
  const pairs = numbers
    .split("\n")
    .filter((line) => line.trim())
    .map((line) => {
      const [, name, value] = /^\s*(\S+?)\s*[=:]\s*(\S+)\s*$/.exec(line) ?? [];
      if (!Number.isFinite(Number(value))) throw new Error(`"${line}" should look like: lives = 3`);
      return [name, Number(value)];
    });
  try {
    return {
      title,
      ...(text && { text }),
      ...(pairs.length && { numbers: Object.fromEntries(pairs) }),
      ...JSON.parse(more.trim() || "{}"),
    };
  } catch (error) {
    throw new Error(`The other fields are not valid JSON: ${(error as Error).message}`);
  }
}

type Drafts = Record<string, ReturnType<typeof draftOf> | undefined>;

function Editor({
  item,
  drafts,
  keep,
  ...shared
}: Shared & { item: DesignObject; drafts: Drafts; keep: (change: Drafts) => void }) {
  const { project, busy, say, changed } = shared;
  const [typed, path] = [drafts[item.id], objectPath(project, item.id)];
  const draft = typed ?? draftOf(item);
  const [found, setFound] = useState<Simulation>();
  const { error, act, busy: saving } = useAction();
  const form = useRef<HTMLFormElement>(null);
  useEffect(() => form.current?.parentElement?.scrollIntoView({ block: "nearest" }), []);
  useEffect(() => setFound(undefined), [project.objects.map(({ revision }) => revision).join()]);
  const isOvertaken = draft.revision !== item.revision && !saving;
  useEffect(() => {
    if (found || isOvertaken) form.current?.scrollIntoView({ block: "end" });
  }, [found, isOvertaken]);
  const save = (revision: string) =>
    act(async () => {
      await ask("PUT", path, { content: contentOf(draft), revision }).finally(changed);
      keep({ [item.id]: undefined });
    });
  const field = (name: "title" | "text" | "numbers" | "more", label: string, placeholder = "") => (
    <label>
      {label}
      <textarea
        class={name}
        rows={Math.min(
          14,
          draft[name].split("\n").reduce((rows, line) => rows + Math.floor(line.length / 60) + 1, 0),
        )}
        value={draft[name]}
        placeholder={placeholder}
        onInput={(event) => keep({ [item.id]: { ...draft, [name]: event.currentTarget.value } })}
      />
    </label>
  );
  const remove = act(async () => {
    if (confirm(`Remove ${item.id}?`)) await ask("DELETE", `${path}?revision=${item.revision}`).finally(changed);
  });
  return (
    <form ref={form} class="fields" onSubmit={save(draft.revision)}>
      {field("title", "Title")}
      {field("text", "Text")}
      {field("numbers", "Numbers", "lives = 3")}
      {field("more", "Other fields, as JSON")}
      {isOvertaken ? (
        <div class="notice pause" role="alert">
          This has changed since you began to edit it. It is now:
          <pre>{JSON.stringify(item.content, null, 2)}</pre>
          <button type="button" onClick={save(item.revision)}>
            Replace it with mine
          </button>
          <button type="button" onClick={() => keep({ [item.id]: undefined })}>
            Drop my edit
          </button>
        </div>
      ) : (
        <Trouble error={error?.code === "stale_revision" ? undefined : error} />
      )}
      <div class="row">
        <button type="submit" class="primary" disabled={!typed}>
          Save
        </button>
        {"kernel" in item.content && (
          <button
            type="button"
            disabled={Boolean(typed)}
            onClick={act(() => ask<Simulation>("POST", `${path}/simulate`, {}).then(setFound))}
          >
            Simulate
          </button>
        )}
        {hasPicture(item) && (
          <button type="button" disabled={busy || Boolean(typed)} onClick={act(() => say({ paint: item.id }))}>
            Make the picture
          </button>
        )}
        <button type="button" class="danger" onClick={remove}>
          Remove
        </button>
      </div>
      {found && <Simulated found={found} />}
    </form>
  );
}

const hasPicture = ({ id }: DesignObject) => id.startsWith("art/") && id !== "art/style";

export function Document({ opened, children, ...shared }: Shared & { opened: string; children: ComponentChildren }) {
  const { project, changed } = shared;
  const [drafts, setDrafts] = useState<Drafts>({});
  const [starter, setStarter] = useState<keyof typeof STARTERS>("The idea");
  const [name, setName] = useState("");
  const { error, act } = useAction();
  const add = act(async () => {
    const [kind, usual] = STARTERS[starter].id.split("/");
    const content = { ...STARTERS[starter].content, ...(name.trim() && { title: name.trim() }) };
    const id = `${kind}/${
      (kind !== "vision" &&
        name
          .match(/[\p{L}\d]+/gu)
          ?.join("-")
          .slice(0, 48)) ||
      usual
    }`;
    const made = await ask<DesignObject>("PUT", objectPath(project, id), { content });
    setName("");
    changed();
    go(`/designer/${project.name}/${made.id}`);
  });
  return (
    <section class="document" aria-label="Document">
      {Object.values(project.unreadable).map((reason) => (
        <p class="notice bad">{reason}</p>
      ))}
      {project.objects.map((item) => (
        <article key={item.id} class="panel">
          <a
            class="row"
            href={`#/designer/${project.name}${item.id === opened ? "" : `/${item.id}`}`}
            aria-expanded={item.id === opened}
          >
            <span>
              <b>{item.content.title}</b> <small>{item.id}</small>
            </span>
            {drafts[item.id] && <span class="badge">not saved</span>}
            {hasPicture(item) &&
              (item.content.picture ? (
                <img alt={item.content.title} src={`${objectPath(project, item.id)}/picture?at=${item.revision}`} />
              ) : (
                <span class="badge">placeholder</span>
              ))}
          </a>
          {item.id === opened ? (
            <Editor
              {...shared}
              item={item}
              drafts={drafts}
              keep={(change) => setDrafts((now) => ({ ...now, ...change }))}
            />
          ) : (
            <p class="hint">
              {item.content.text}{" "}
              {Object.entries(item.content.numbers ?? {}).map(([name, value]) => (
                <code>{`${name} ${value}`}</code>
              ))}
            </p>
          )}
        </article>
      ))}
      <form class="row" onSubmit={add}>
        <select
          aria-label="Kind of object"
          value={starter}
          onChange={(event) => setStarter(event.currentTarget.value as typeof starter)}
        >
          {Object.keys(STARTERS).map((label) => (
            <option>{label}</option>
          ))}
        </select>
        <input
          aria-label="Title of a new object"
          placeholder="Its title"
          value={name}
          onInput={(event) => setName(event.currentTarget.value)}
        />
        <button type="submit">Add</button>
      </form>
      <Trouble error={error} />
      {children}
    </section>
  );
}
