import { useEffect, useRef, useState } from 'preact/hooks';

export interface Loaded<T> {
  data?: T;
  error?: unknown;
  reload(): void;
}

/** A load that is not live waits twice as long after each answer that is the same, up to `slowest`. */
const POLL_MS = { quickest: 700, slowest: 5000 };

/** Each load that is kept current listens here, so that one part of a page never lags behind another. */
const listeners = new Set<() => void>();

function refreshAll(except?: () => void): void {
  for (const refresh of listeners) if (refresh !== except) refresh();
}

document.addEventListener('visibilitychange', () => document.hidden || refreshAll());

/**
 * Loads what `key` names. Without `live` it loads once, which suits a form. With it, the data (plain JSON) is kept
 * current: quickly while `live` holds, and slowly otherwise, since another tab, a terminal or a schedule may change
 * it. It also loads at once after an action, when the tab is shown again, and when the rest of the page has changed.
 */
export function useLoad<T>(
  key: unknown[],
  load: () => Promise<T>,
  live?: boolean | ((data: T) => boolean),
): Loaded<T> {
  const name = JSON.stringify(key);
  const [state, setState] = useState<{ name: string; data?: T; error?: unknown }>({ name });
  const [reloads, setReloads] = useState(0);
  const latest = useRef(load);
  latest.current = load;

  useEffect(() => {
    let [over, asking, askAgain, isLive] = [false, false, false, live === true];
    let [timer, pause] = [0, POLL_MS.quickest];
    let shown: { text: string; data: T } | undefined;

    function show(fresh: T) {
      const text = live === undefined ? '' : JSON.stringify(fresh);
      const changed = shown !== undefined && shown.text !== text;
      if (!shown || changed) shown = { text, data: fresh };
      const { data } = shown;
      setState((last) => (last.name === name && last.data === data && !last.error ? last : { name, data }));
      if (changed && !isLive) refreshAll(refresh);
      if (typeof live === 'function') isLive = live(data);
      pause = isLive || changed ? POLL_MS.quickest : Math.min(2 * pause, POLL_MS.slowest);
    }
    function fail(error: unknown) {
      setState((last) => ({ name, data: last.name === name ? last.data : undefined, error }));
      if (!isLive) pause = POLL_MS.slowest;
    }
    async function ask() {
      const started = performance.now();
      [asking, askAgain] = [true, false];
      try {
        const data = await latest.current();
        if (!over) show(data);
      } catch (error) {
        if (!over) fail(error);
      }
      asking = false;
      if (over || live === undefined || (document.hidden && !isLive)) return;
      // A slow answer is asked for less often, so that an open page never keeps the server busy.
      const wait = Math.max(
        document.hidden ? POLL_MS.slowest : pause,
        (isLive ? 4 : 10) * (performance.now() - started),
      );
      timer = window.setTimeout(ask, askAgain ? 0 : wait);
    }
    function refresh() {
      clearTimeout(timer);
      pause = POLL_MS.quickest;
      // An answer that is on its way may be from before the change.
      if (asking) askAgain = true;
      else void ask();
    }

    if (live !== undefined) listeners.add(refresh);
    void ask();
    return () => {
      over = true;
      clearTimeout(timer);
      listeners.delete(refresh);
    };
  }, [name, live === true, reloads]);

  return { ...(state.name === name && state), reload: () => setReloads((count) => count + 1) };
}

/** Something that the user asks for, such as starting a run. What the page keeps current is then loaded again. */
export function useAction() {
  const [state, setState] = useState<{ busy: boolean; error?: unknown }>({ busy: false });
  const act = async (work: () => Promise<unknown>) => {
    setState({ busy: true });
    await work().then(
      () => setState({ busy: false }),
      (error) => setState({ busy: false, error }),
    );
    refreshAll();
  };
  return { ...state, act };
}
