import { useRef, useState } from 'preact/hooks';
import type { Review } from '../../../lib/features/review/schemas.ts';
import { labelKey } from '../../../lib/text/labels.ts';
import { Breakable } from '../../parts/text.tsx';
import { Key, useKeys } from './keys.tsx';

const DIGITS = [...'1234567890'];

/**
 * The options in order, each with its digit if it has one. Up to ten keep their places from row to row. Of more, the
 * likely ones come first. An option that is itself a number is never given another number's key.
 */
function keyed(options: string[], likely: string[]): { option: string; key?: string }[] {
  if (options.some((option) => /^-?\d+$/.test(option))) {
    const keys = options.map((option) => (option === '10' && !options.includes('0') ? '0' : option));
    const fit = keys.every((key) => DIGITS.includes(key));
    return options.map((option, i) => ({ option, key: fit ? keys[i] : undefined }));
  }
  const first = options.length > DIGITS.length ? likely.filter((option) => options.includes(option)) : [];
  return [...new Set([...first, ...options])].map((option, i) => ({ option, key: DIGITS[i] }));
}

const plain = (text: string) => labelKey(text).replace(/[_-]/g, ' ');

/** The options that have every word of a search, the closest first. */
function matching(options: string[], search: string): string[] {
  const wanted = plain(search);
  const closeness = (option: string) =>
    Number(plain(option) === wanted) + Number(plain(option).startsWith(wanted));
  return options
    .filter((option) => wanted.split(' ').every((word) => plain(option).includes(word)))
    .sort((a, b) => closeness(b) - closeness(a));
}

/** The options are one stop for Tab. The up and down arrows move among them. */
function moveFocus(event: KeyboardEvent): void {
  if (!(event.target instanceof Element) || !/^Arrow(Up|Down)$/.test(event.key)) return;
  const { nextElementSibling: next, previousElementSibling: previous } = event.target;
  const there = event.key === 'ArrowDown' ? next : previous;
  event.preventDefault();
  if (there instanceof HTMLElement) there.focus();
}

interface Props extends Pick<Review, 'options' | 'descriptions'> {
  chosen: string[];
  likely: string[];
  onPick(option: string): void;
  /** Called when the search box is done with, to move the focus on. */
  onLeave(): void;
}

export function Options({ options, descriptions = {}, chosen, likely, onPick, onLeave }: Props) {
  const [search, setSearch] = useState('');
  const box = useRef<HTMLInputElement>(null);
  const all = keyed(options, likely);
  const searchable = all.some(({ key }) => !key);
  const found = search.trim() ? matching(options, search) : undefined;
  const shown: typeof all = found?.map((option) => ({ option })) ?? all;

  function pick(option: string | undefined) {
    setSearch('');
    onLeave();
    if (option !== undefined) onPick(option);
  }
  useKeys((key) => {
    const hit = shown.find((one) => one.key === key);
    if (hit) return () => pick(hit.option);
    if (!searchable || !(key === '/' || DIGITS.includes(key))) return undefined;
    // Where no option has a key, a digit starts the search.
    return () => {
      if (key !== '/') setSearch(key);
      box.current?.focus();
    };
  });

  return (
    <>
      {searchable && (
        <label class="find">
          <input
            ref={box}
            aria-label="Find another answer"
            aria-keyshortcuts="/"
            placeholder={`Find among ${options.length}, then Enter`}
            value={search}
            onInput={({ currentTarget }) => setSearch(currentTarget.value)}
            onKeyDown={({ key, isComposing }) => {
              if (isComposing) return;
              if (key === 'Escape' || (key === 'Enter' && found?.length))
                pick(key === 'Enter' ? found?.[0] : undefined);
            }}
          />
          <Key name="/" />
        </label>
      )}
      <div class="options">
        {shown.map(({ option, key }, i) => (
          <button
            key={option}
            type="button"
            aria-pressed={chosen.includes(option)}
            aria-keyshortcuts={key}
            tabIndex={i === 0 ? 0 : -1}
            onKeyDown={moveFocus}
            onClick={() => pick(option)}
          >
            <span>
              <bdi>
                <Breakable text={option} />
              </bdi>
              {Object.hasOwn(descriptions, option) && <small class="text"> {descriptions[option]}</small>}
            </span>
            {key ? <Key name={key} /> : found && i === 0 && <Key name="Enter" />}
          </button>
        ))}
        {shown.length === 0 && <p class="quiet">Nothing matches.</p>}
      </div>
    </>
  );
}
