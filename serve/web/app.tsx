/** The web studio: its frame, its routes and signing in. */
import { render } from "preact";
import { useState } from "preact/hooks";
import { ask, type Choice } from "./api";
import { CreateScreen } from "./create";
import { ProjectScreen, ProjectsScreen } from "./designer";
import { FeedScreen, PlayScreen } from "./feed";
import { GameScreen } from "./game";
import { useAction, useAnswer, useRoute } from "./hooks";
import { Trouble } from "./parts";
import { RunScreen } from "./progress";
import { SettingsScreen } from "./settings";
import { UsageScreen } from "./usage";
import "./style.css";
import "./designer.css";

const PLACES = { "": "Create", designer: "Design", feed: "Feed", usage: "Usage", settings: "Settings" };

function SignIn({ done }: { done: () => void }) {
  const [token, setToken] = useState("");
  const { error, act } = useAction();
  return (
    <form class="narrow panel fields" onSubmit={act(() => ask("POST", "/session", { token }).then(done))}>
      <label>
        This studio's token
        <input type="password" value={token} onInput={(event) => setToken(event.currentTarget.value)} />
      </label>
      <button type="submit" class="primary">
        Sign in
      </button>
      <Trouble error={error} />
    </form>
  );
}

function App() {
  const [place = "", ...rest] = useRoute();
  const { value: choice, error, reload } = useAnswer<Choice>("/settings");
  const screen = () => {
    if (place === "feed") return rest[0] ? <PlayScreen key={rest[0]} gameId={rest[0]} /> : <FeedScreen />;
    if (error?.code === "no_token") return <SignIn done={reload} />;
    if (!choice) return <Trouble error={error} />;
    if (place === "runs" && rest[0]) return <RunScreen key={rest[0]} runId={rest[0]} />;
    if (place === "games" && rest[0]) return <GameScreen key={rest[0]} route={rest} choice={choice} />;
    if (place === "designer")
      return rest[0] ? <ProjectScreen key={rest[0]} route={rest} choice={choice} /> : <ProjectsScreen />;
    if (place === "usage") return <UsageScreen />;
    return place === "settings" ? <SettingsScreen choice={choice} saved={reload} /> : <CreateScreen choice={choice} />;
  };
  return (
    <>
      <header class="top">
        <a class="logo" href="#/">
          Playproof
        </a>
        <nav class="tabs" aria-label="Screens">
          {Object.entries(PLACES).map(([name, label]) => (
            <a href={`#/${name}`} aria-current={name === (place in PLACES ? place : "")}>
              {label}
            </a>
          ))}
        </nav>
      </header>
      <main>{screen()}</main>
    </>
  );
}

render(<App />, document.body);
