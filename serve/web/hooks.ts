import { useEffect, useState } from "preact/hooks";
import { ask, type Refusal } from "./api";

/** What a route answers, asked again when the path changes or on `reload`. */
export function useAnswer<T>(path: string | null) {
  const [got, setGot] = useState<{ path?: string; value?: T; error?: Refusal }>({});
  const [round, setRound] = useState(0);
  useEffect(() => {
    let wanted = true;
    if (path)
      ask<T>("GET", path).then(
        (value) => wanted && setGot({ path, value }),
        (error) => wanted && setGot({ path, error }),
      );
    return () => {
      wanted = false;
    };
  }, [path, round]);
  return { ...(got.path === path ? got : {}), reload: () => setRound((n) => n + 1) };
}

/** Something that the user sets off, one at a time. */
export function useAction() {
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState<Refusal>();
  const act = (work: () => Promise<unknown>) => async (event?: Event) => {
    event?.preventDefault();
    if (busy) return;
    setBusy(true);
    setError(undefined);
    await work().catch(setError);
    setBusy(false);
  };
  return { busy, error, act };
}

/** A browser may or may not have encoded it already. */
function asSegment(part: string): string {
  try {
    return encodeURIComponent(decodeURIComponent(part));
  } catch {
    return encodeURIComponent(part);
  }
}

export function useRoute(): string[] {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => addEventListener("hashchange", () => setHash(location.hash)), []);
  return hash.split("/").slice(1).map(asSegment);
}

export function go(route: string): void {
  location.hash = route;
}
