import type { ComponentChildren } from 'preact';
import type { Status } from '../../lib/engine/run.ts';
import type { Markup } from '../../lib/features/experiment/report/markup.ts';

export type Tone = 'good' | 'bad' | 'warn' | 'busy' | 'plain';

export const Badge = ({ tone = 'plain', children }: { tone?: Tone; children: ComponentChildren }) => (
  <span class={`badge ${tone}`}>{children}</span>
);

const TONES: Record<Status, Tone> = {
  running: 'busy',
  succeeded: 'good',
  failed: 'bad',
  stopped: 'warn',
  cancelled: 'plain',
};

export const StatusBadge = ({ status }: { status: Status }) => (
  <Badge tone={TONES[status]}>{status === 'stopped' ? 'stopped at budget' : status}</Badge>
);

/** An answer, marked by a sign as well as a colour if it can be judged. */
export const Judged = ({ answer, right }: { answer: string | null; right?: boolean }) => (
  <span class={right === undefined ? 'text' : `text judged ${right ? 'good' : 'bad'}`}>
    {right !== undefined && (
      <span role="img" aria-label={right ? 'right:' : 'wrong:'}>
        {right ? '✓ ' : '✗ '}
      </span>
    )}
    <bdi>{answer ?? '(no answer)'}</bdi>
  </span>
);

/** Decoration only: the same number is always shown beside it as text. */
export const Bar = ({ share, tone = 'busy' }: { share: number; tone?: Tone }) => (
  <span class={`bar ${tone}`} aria-hidden="true">
    <span style={{ width: `${100 * Math.max(0, Math.min(1, share || 0))}%` }} />
  </span>
);

export const When = ({ at }: { at: string }) => (
  <time dateTime={at}>
    {new Date(at).toLocaleString(undefined, {
      year: new Date(at).getFullYear() === new Date().getFullYear() ? undefined : 'numeric',
      month: 'short',
      day: 'numeric',
      hour: 'numeric',
      minute: '2-digit',
    })}
  </time>
);

/** The one place where markup is inserted. A `Markup` can only be made by a template that escapes every value. */
export const Chart = ({ svg }: { svg: Markup }) => (
  <div class="chart" dangerouslySetInnerHTML={{ __html: svg.text }} />
);

export function save(name: string, content: string | Blob): void {
  const href = URL.createObjectURL(new Blob([content], { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  URL.revokeObjectURL(href);
}
