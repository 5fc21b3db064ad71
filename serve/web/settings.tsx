/** Choosing a provider and a model. */
import { useState } from "preact/hooks";
import { ask, type Choice } from "./api";
import { useAction } from "./hooks";
import { Trouble } from "./parts";

const PRESETS: Record<string, [provider: string | null, baseUrl: string, model: string]> = {
  DeepSeek: [null, "https://api.deepseek.com", "deepseek-flash"],
  MiniMax: [null, "https://api.minimax.io/v1", "MiniMax-M3"],
  OpenAI: [null, "https://api.openai.com/v1", "gpt-6-luna"],
  OpenRouter: [null, "https://openrouter.ai/api/v1", ""],
  Ollama: [null, "http://localhost:11434/v1", ""],
  vLLM: ["vllm", "http://localhost:8000/v1", ""],
  "llama.cpp": ["llama.cpp", "http://127.0.0.1:8080/v1", ""],
  "A gateway, or another server": [null, "", ""],
};
const NONE = "None: the built-in composer";

function presetOf({ model, provider, baseUrl }: Choice): string {
  const match = Object.entries(PRESETS).find(([, [name, url]]) => (provider ? name === provider : url === baseUrl));
  return model === "composer" ? NONE : (match?.[0] ?? (Object.keys(PRESETS).at(-1) as string));
}

export function SettingsScreen({ choice, saved }: { choice: Choice; saved: () => void }) {
  const { hasKey, pinned, ...current } = choice;
  const [preset, setPreset] = useState(presetOf(choice));
  const [form, setForm] = useState({ ...current, apiKey: "" });
  const [outcome, setOutcome] = useState<{ ok: boolean; detail: string }>();
  const { busy, error, act } = useAction();
  const edit = (change: Partial<typeof form>) => {
    setForm({ ...form, ...change });
    setOutcome(undefined);
  };
  const choose = (name: string) => {
    const [provider, baseUrl, model] = PRESETS[name] ?? [null, choice.baseUrl, "composer"];
    setPreset(name);
    edit({ provider, baseUrl, model, strongModel: null, apiKey: "" });
  };
  const field = (label: string, key: keyof typeof form, more: object) => (
    <label>
      {label}
      <input value={form[key] ?? ""} onInput={(event) => edit({ [key]: event.currentTarget.value.trim() })} {...more} />
    </label>
  );
  const body = { ...form, apiKey: form.apiKey || null };
  const save = act(async () => {
    await ask("PUT", "/settings", body);
    edit({ apiKey: "" });
    setOutcome({ ok: true, detail: "Saved. New games use it." });
    saved();
  });
  const keptKey = hasKey && form.baseUrl === choice.baseUrl ? "Saved. Type another to replace it" : "";
  return (
    <div class="narrow">
      <h1>Settings</h1>
      <form class="panel fields" onSubmit={save}>
        {pinned.length > 0 && <p class="notice">The model is set by {pinned.join(", ")}, so change it there.</p>}
        <fieldset class="contents" disabled={pinned.length > 0}>
          <label>
            Provider
            <select value={preset} onChange={(event) => choose(event.currentTarget.value)}>
              {[NONE, ...Object.keys(PRESETS)].map((name) => (
                <option key={name}>{name}</option>
              ))}
            </select>
          </label>
          {preset !== NONE && (
            <>
              {field("Base URL", "baseUrl", { type: "url", required: true, placeholder: "https://host/v1" })}
              {field("API key", "apiKey", { type: "password", autocomplete: "off", placeholder: keptKey })}
              {field("Model", "model", { required: true })}
              {field("Stronger model, for when that one fails", "strongModel", { placeholder: "Optional" })}
            </>
          )}
        </fieldset>
        <div class="row">
          <button
            type="button"
            disabled={busy}
            onClick={act(async () => setOutcome(await ask("POST", "/settings/test", body)))}
          >
            {busy ? "One moment…" : "Test"}
          </button>
          <button type="submit" class="primary" disabled={busy || pinned.length > 0}>
            Save
          </button>
        </div>
        {outcome && (
          <p class={outcome.ok ? "notice good" : "notice bad"} role="status">
            {outcome.detail}
          </p>
        )}
        <Trouble error={error} />
        <p class="hint">A key stays on the service's machine, goes only to this URL, and is never shown again.</p>
      </form>
    </div>
  );
}
