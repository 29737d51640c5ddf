import type { ComponentChildren } from 'preact';
import { messageOf } from '../../lib/errors.ts';
import { inFormWords } from '../../lib/text/form-words.ts';
import type { Loaded } from '../use-load.ts';

export const Loading = ({ what }: { what: string }) => (
  <p class="loading" role="status">
    {what}…
  </p>
);

export const Empty = ({ title, children }: { title: string; children?: ComponentChildren }) => (
  <div class="empty">
    <strong>{title}</strong>
    {children && <p>{children}</p>}
  </div>
);

export const Failure = ({ error, retry }: { error: unknown; retry?: () => void }) => (
  <div class="notice bad" role="alert">
    <p class="text">{inFormWords(messageOf(error))}</p>
    {retry && (
      <button type="button" onClick={retry}>
        Try again
      </button>
    )}
  </div>
);

export const Notice = ({ tone, children }: { tone: 'good' | 'warn' | 'bad'; children: string }) => (
  <div class={`notice ${tone}`}>
    <p class="text">{inFormWords(children)}</p>
  </div>
);

/** What was loaded stays in view when a later load fails. */
export function Await<T>(props: { of: Loaded<T>; what: string; children: (data: T) => ComponentChildren }) {
  const { data, error, reload } = props.of;
  return (
    <>
      {error !== undefined && <Failure error={error} retry={reload} />}
      {data === undefined ? error === undefined && <Loading what={props.what} /> : props.children(data)}
    </>
  );
}
