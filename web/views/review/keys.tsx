import type { ComponentChildren } from 'preact';
import { useLayoutEffect } from 'preact/hooks';

const SIGNS: Partial<Record<string, string>> = { ArrowLeft: '←', ArrowRight: '→' };

/** Whether a key belongs to what has the focus, or to the browser. */
function isTaken({ key, target, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
  if (ctrlKey || metaKey || altKey || document.querySelector('dialog[open]')) return true;
  const takers = key === 'Enter' ? 'input, button, a, summary' : 'input';
  return target instanceof Element && target.closest(takers) !== null;
}

/** A key that is held down acts once, so that it cannot accept rows unread. */
export function useKeys(actionOf: (key: string) => (() => void) | undefined): void {
  useLayoutEffect(() => {
    function onKey(event: KeyboardEvent) {
      const action =
        !isTaken(event) && actionOf(event.key.length === 1 ? event.key.toUpperCase() : event.key);
      if (!action) return;
      event.preventDefault();
      if (!event.repeat) action();
    }
    document.addEventListener('keydown', onKey);
    return () => document.removeEventListener('keydown', onKey);
  });
}

export const Key = ({ name }: { name: string }) => (
  // biome-ignore lint/a11y/noAriaHiddenOnFocusable: it takes no focus, and `aria-keyshortcuts` says the same.
  <kbd aria-hidden="true">{SIGNS[name] ?? name}</kbd>
);

interface Props {
  shortcut: string;
  onPress(): void;
  disabled?: boolean;
  look?: string;
  children: ComponentChildren;
}

/** A button that shows its key, and that the key presses. */
export function KeyButton({ shortcut, onPress, disabled, look, children }: Props) {
  useKeys((key) => (key === shortcut && !disabled ? onPress : undefined));
  return (
    <button type="button" class={look} disabled={disabled} aria-keyshortcuts={shortcut} onClick={onPress}>
      {children} <Key name={shortcut} />
    </button>
  );
}
