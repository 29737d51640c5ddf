import { useEffect, useRef, useState } from 'preact/hooks';

export interface Loaded<T> {
  data?: T;
  error?: unknown;
  reload(): void;
}

const POLL_MS = 700;

/**
 * Loads what `key` names. While `live` it polls, and it loads once more when `live` ends. It polls less often
 * if the server is slow or the tab is hidden.
 */
export function useLoad<T>(
  key: unknown[],
  load: () => Promise<T>,
  live: boolean | ((data: T) => boolean) = false,
): Loaded<T> {
  const name = JSON.stringify(key);
  const [state, setState] = useState<{ name: string; data?: T; error?: unknown }>({ name });
  const [reloads, setReloads] = useState(0);
  const latest = useRef(load);
  latest.current = load;

  useEffect(() => {
    let [over, again, timer] = [false, live === true, 0];
    const ask = async () => {
      const started = performance.now();
      try {
        const data = await latest.current();
        if (over) return;
        setState({ name, data });
        if (typeof live === 'function') again = live(data);
      } catch (error) {
        if (over) return;
        setState((last) => ({ name, data: last.name === name ? last.data : undefined, error }));
      }
      const wait = Math.max(document.hidden ? 10 * POLL_MS : POLL_MS, 4 * (performance.now() - started));
      if (again) timer = window.setTimeout(ask, wait);
    };
    void ask();
    return () => {
      over = true;
      clearTimeout(timer);
    };
  }, [name, live === true, reloads]);

  return { ...(state.name === name && state), reload: () => setReloads((count) => count + 1) };
}

/** Something that the user asks for, such as starting a run. */
export function useAction() {
  const [state, setState] = useState<{ busy: boolean; error?: unknown }>({ busy: false });
  const act = async (work: () => Promise<unknown>) => {
    setState({ busy: true });
    await work().then(
      () => setState({ busy: false }),
      (error) => setState({ busy: false, error }),
    );
  };
  return { ...state, act };
}
