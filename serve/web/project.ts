/** The designer's answers, as far as the page uses them. */

export interface Content {
  title: string;
  text?: string;
  numbers?: Record<string, number>;
  [field: string]: unknown;
}

export interface DesignObject {
  id: string;
  revision: string;
  content: Content;
}

export interface Pending {
  kind: "question" | "decision" | "plan";
  text: string;
  options: string[];
}

export interface Simulation {
  id: string;
  trials: number;
  figures: Record<string, number>;
  problems: string[];
  svg: string;
}

export interface Step {
  name: string;
  about: string;
  result: string | null;
  failed: boolean;
  steps: Step[];
}

export interface Turn {
  runId: string;
  status: string;
  reason: string | null;
  message: string;
  reply: string;
  fileRefs: { id: string; change: string }[];
  pause: Pending | null;
  steps: Step[];
  simulations: Simulation[];
  builds: string[];
}

export interface ProjectInfo {
  name: string;
  title: string;
  label: string;
}

interface Tokens {
  calls: number;
  input: number;
  output: number;
}

export interface Project extends ProjectInfo {
  objects: DesignObject[];
  unreadable: Record<string, string>;
  pending: Pending | null;
  planning: boolean;
  builds: { runId: string; status: string; gameId: string | null; stale: boolean }[];
  usage: { reported: Tokens; estimated: Tokens; cost: number | null };
}

/** A turn of the user's. */
export interface Say {
  message?: string;
  plan?: boolean;
  accept?: boolean;
  build?: boolean;
  paint?: string;
}

export const projectPath = (name: string) => `/designer/projects/${encodeURIComponent(name)}`;
