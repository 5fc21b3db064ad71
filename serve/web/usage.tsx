/** What the last 30 days cost, and how much the providers' caches served. */
import { useAnswer } from "./hooks";
import { counted, dollars, Trouble } from "./parts";

interface Used {
  name: string;
  calls: number;
  usd: number | null;
  unpriced: number;
  input: number;
  cached: number;
  output: number;
}

interface Usage {
  days: Used[];
  roles: Used[];
  models: { name: string; finished: number; succeeded: number; usd: number | null; seconds: number }[];
}

const DAYS = 30;
const percent = (part: number, whole: number) => (whole ? `${Math.round((100 * part) / whole)}%` : "–");
const compact = new Intl.NumberFormat("en", { notation: "compact" }).format;
const sum = <T,>(rows: T[], of: (row: T) => number | null) => rows.reduce((total, row) => total + (of(row) ?? 0), 0);

function Columns({ days, parts, show }: { days: Used[]; parts: (day: Used) => number[]; show: (n: number) => string }) {
  const names = Array.from({ length: DAYS }, (_, i) =>
    new Date(Date.now() - (DAYS - 1 - i) * 864e5).toISOString().slice(0, 10),
  );
  const heights = names.map((name) => days.filter((day) => day.name === name).flatMap(parts));
  const most = Math.max(...heights.map((each) => sum(each, Number)));
  return (
    <div class="chart">
      <small>{show(most)}</small>
      <div class="columns">
        {heights.map((each, index) => (
          <div title={`${names[index]}: ${each.map(show).join(", ") || "nothing"}`}>
            {each.map((value, part) => (
              <i class={`part${part}`} style={{ height: `${(100 * value) / (most || 1)}%` }} />
            ))}
          </div>
        ))}
      </div>
      <small class="axis">
        <span>{names[0]}</span>
        <span>today (UTC)</span>
      </small>
    </div>
  );
}

export function UsageScreen() {
  const { value: usage, error } = useAnswer<Usage>("/usage");
  if (!usage) return <Trouble error={error} />;
  const { days, roles, models } = usage;
  const unpriced = sum(days, (day) => day.unpriced);
  const figures = {
    "Games made": sum(models, (model) => model.succeeded).toLocaleString(),
    Spent: dollars(sum(days, (day) => day.usd)),
    "Model calls": sum(days, (day) => day.calls).toLocaleString(),
    "Input from cache": percent(
      sum(days, (day) => day.cached),
      sum(days, (day) => day.input),
    ),
  };
  return (
    <>
      <h1>Usage in the last 30 days</h1>
      <dl class="figures">
        {Object.entries(figures).map(([name, figure]) => (
          <div class="panel">
            <dt>{name}</dt>
            <dd>{figure}</dd>
          </div>
        ))}
      </dl>
      {unpriced > 0 && <p class="notice">The cost leaves out {counted(unpriced, "call")} with no known price.</p>}
      <div class="charts">
        <section class="panel">
          <h2>Cost by day</h2>
          <Columns days={days} parts={(day) => [day.usd ?? 0]} show={dollars} />
        </section>
        <section class="panel">
          <h2>
            Tokens by day
            {["cached", "uncached", "output"].map((name, part) => (
              <small>
                <i class={`part${part}`} /> {name}
              </small>
            ))}
          </h2>
          <Columns days={days} parts={(day) => [day.cached, day.input - day.cached, day.output]} show={compact} />
        </section>
        <section class="panel">
          <h2>Cache hits by role</h2>
          {!roles.length && <p class="hint">No model has been called. The composer needs none.</p>}
          {roles.map(({ name, cached, input }) => (
            <div class="share">
              <span>{name}</span>
              <progress max={input || 1} value={cached} />
              <output>{percent(cached, input)}</output>
            </div>
          ))}
        </section>
        <section class="panel">
          <h2>By model</h2>
          <table>
            <tr>
              {["Model", "Runs", "Passed", "Mean cost", "Median time"].map((name) => (
                <th>{name}</th>
              ))}
            </tr>
            {models.map(({ name, finished, succeeded, usd, seconds }) => (
              <tr>
                <td>{name}</td>
                <td>{finished}</td>
                <td>{percent(succeeded, finished)}</td>
                <td>{usd === null ? "unknown" : dollars(usd)}</td>
                <td>{seconds.toFixed(1)} s</td>
              </tr>
            ))}
          </table>
        </section>
      </div>
    </>
  );
}
