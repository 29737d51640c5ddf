/** What a user has typed and not yet used. It outlasts a change of view, Back and a reload, but not the browser's tab. */
import { useLayoutEffect, useState } from 'preact/hooks';

/** The number is the version of what is stored. */
const PREFIX = 'draft 1 ';

const drafts = new Map<string, unknown>();
const listeners = new Set<() => void>();

function read<T>(key: string, empty: T): T {
  if (!drafts.has(key)) {
    try {
      drafts.set(key, JSON.parse(sessionStorage.getItem(PREFIX + key) ?? 'null'));
    } catch {
      // A browser may refuse its storage.
    }
  }
  return (drafts.get(key) as T | undefined) ?? empty;
}

export function updateDraft<T>(key: string, empty: T, change: (last: T) => T): void {
  const draft = change(read(key, empty));
  drafts.set(key, draft);
  try {
    sessionStorage.removeItem(PREFIX + key);
    sessionStorage.setItem(PREFIX + key, JSON.stringify(draft));
  } catch {
    // A draft that is too large to store still lasts until a reload.
  }
  for (const listener of listeners) listener();
}

/** An update still counts after its view has gone, as when an upload ends late. */
export function useDraft<T>(key: string, empty: T): [T, (change: (last: T) => T) => void] {
  const [, setChanges] = useState(0);
  useLayoutEffect(() => {
    const listener = () => setChanges((count) => count + 1);
    listeners.add(listener);
    return () => void listeners.delete(listener);
  }, []);
  return [read(key, empty), (change) => updateDraft(key, empty, change)];
}
