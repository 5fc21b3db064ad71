/** Published games. */
import { useState } from "preact/hooks";
import { ask, type FeedItem } from "./api";
import { useAnswer } from "./hooks";
import { Card, counted, Player, Trouble } from "./parts";

const PAGE = 24;
const tally = ({ plays, completions }: FeedItem) =>
  `${counted(plays, "play")} · ${completions.toLocaleString()} completed`;

function Page({ offset }: { offset: number }) {
  const { value: items, error } = useAnswer<FeedItem[]>(`/feed?limit=${PAGE + 1}&offset=${offset}`);
  const [more, setMore] = useState(false);
  return (
    <>
      <Trouble error={error} />
      {items?.length === 0 && <p class="hint">Nothing is published yet. Open one of your games, and choose Publish.</p>}
      {items?.slice(0, PAGE).map((item) => (
        <Card key={item.gameId} game={item} href={`#/feed/${item.gameId}`}>
          <p>{item.goal}</p>
          <small>{tally(item)}</small>
        </Card>
      ))}
      {more && <Page offset={offset + PAGE} />}
      {!more && (items?.length ?? 0) > PAGE && (
        <button type="button" onClick={() => setMore(true)}>
          More
        </button>
      )}
    </>
  );
}

export function FeedScreen() {
  return (
    <>
      <h1>Feed</h1>
      <div class="cards feed">
        <Page offset={0} />
      </div>
    </>
  );
}

export function PlayScreen({ gameId }: { gameId: string }) {
  const { value: item, error, reload } = useAnswer<FeedItem>(`/feed/${gameId}`);
  if (!item) return <Trouble error={error} />;
  const count = (what: string) => ask("POST", `/feed/${gameId}/${what}`).then(reload, () => {});
  return (
    <div class="theatre">
      <header class="row">
        <a class="back" href="#/feed">
          ← Feed
        </a>
        <h1>{item.title}</h1>
        <small>{tally(item)}</small>
      </header>
      <Player
        url={item.url}
        title={item.title}
        hear={({ type, completed }) => (type === "start" ? count("plays") : completed && count("completions"))}
      />
    </div>
  );
}
