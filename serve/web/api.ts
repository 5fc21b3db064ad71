/** The service's routes, and the parts of their answers that the page uses. */

export interface Verdict {
  seconds: number;
  playedSeconds: number;
  gates: Record<string, { pass: boolean; findings: { message: string; severity: string }[] }>;
}

export interface Run {
  runId: string;
  kind: string;
  brief: string;
  gameId: string | null;
  version: number | null;
  status: "queued" | "running" | "succeeded" | "failed" | "refused" | "blocked" | "cancelled";
  reason: string | null;
  errorCode: string | null;
  unmet: string[];
  warnings: string[];
  changes: string[];
  model: string;
  cost: number | null;
  seconds: number;
}

export interface RunEvent {
  kind: string;
  node: string;
  name: string;
  message: string;
  seconds: number | null;
}

export interface Linked {
  gameId: string;
  version: number;
  title: string;
  url: string;
  thumbnailUrl: string;
}

export interface VersionInfo extends Linked {
  baseVersion: number | null;
  note: string;
  runId: string;
  createdAt: string;
}

export interface GameInfo extends Linked {
  latestVersion: number;
  publishedVersion: number | null;
}

export interface GameHistory extends GameInfo {
  project: string | null;
  stale: boolean;
  versions: VersionInfo[];
  reviews: { version: number; passed: boolean; reviewer: string }[];
}

export interface FeedItem extends Linked {
  goal: string;
  plays: number;
  completions: number;
}

export interface Tunable {
  value: number;
  min: number;
  max: number;
}

export interface Details {
  game: { config: Record<string, Tunable>; claims: { says: string }[] };
  files: Record<string, string>;
  verdict: Verdict;
}

export interface Choice {
  model: string;
  strongModel: string | null;
  baseUrl: string;
  provider: string | null;
  hasKey: boolean;
  pinned: string[];
}

export class Refusal extends Error {
  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

export async function ask<T>(method: string, path: string, body?: unknown): Promise<T> {
  const isJson = body !== undefined && !(body instanceof Blob);
  const response = await fetch(path, {
    method,
    headers: isJson ? { "content-type": "application/json" } : {},
    body: isJson ? JSON.stringify(body) : (body as Blob | undefined),
  }).catch(() => {
    throw new Refusal("no_service", "The service does not answer. Is `playproof serve` still running?");
  });
  const answer = response.headers.get("content-type")?.includes("json") && response.status !== 204;
  const value = await (answer ? response.json() : response.text());
  if (!response.ok)
    throw new Refusal(value.errorCode ?? "error", value.reason ?? `The service answered ${response.status}.`);
  return value;
}

export const versionPath = ({ gameId, version }: Linked) => `/games/${gameId}/versions/${version}`;

export async function upload(file: File): Promise<string> {
  return (await ask<{ uploadId: string }>("POST", "/uploads", file)).uploadId;
}
