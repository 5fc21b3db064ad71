/** Small pieces that several screens use. */
import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Linked } from "./api";

export const GATES: Record<string, string> = {
  A_boot: "Boots",
  B_stable: "Stable",
  C_replay: "Replays",
  D_render: "Renders",
  E_brief: "Meets the brief",
  F_wiring: "Wired up",
  G_outcome: "Can be won",
  H_progress: "Skill matters",
  I_control: "Controls work",
};

export const counted = (count: number, noun: string) => `${count.toLocaleString()} ${noun}${count === 1 ? "" : "s"}`;
export const dollars = (usd: number) => `$${usd.toFixed(usd && usd < 0.1 ? 4 : 2)}`;

export function Trouble({ error }: { error?: { message: string } | undefined }) {
  return error ? (
    <p class="notice bad" role="alert">
      {error.message}
    </p>
  ) : null;
}

export function Card({ game, href, children }: { game: Linked; href: string; children: ComponentChildren }) {
  return (
    <a class="card" href={href}>
      <img src={game.thumbnailUrl} alt="" loading="lazy" />
      <h3>{game.title}</h3>
      {children}
    </a>
  );
}

interface GameMessage {
  type: string;
  completed?: boolean;
}

/** A game in a frame with no origin. All that it can do to this page is post a message. */
export function Player({ url, title, hear }: { url: string; title: string; hear?: (message: GameMessage) => void }) {
  const frame = useRef<HTMLIFrameElement>(null);
  useEffect(() => {
    const listen = ({ source, data }: MessageEvent) => {
      if (source !== frame.current?.contentWindow || data?.source !== "playproof") return;
      if (data.type === "ready" && !document.activeElement?.matches("input, textarea"))
        frame.current?.focus({ preventScroll: true });
      hear?.(data);
    };
    addEventListener("message", listen);
    return () => removeEventListener("message", listen);
  }, [hear]);
  return (
    <iframe key={url} ref={frame} class="player" src={url} title={title} sandbox="allow-scripts" allow="autoplay" />
  );
}
