import type { ComponentChildren } from 'preact';
import type { RunSummary } from '../../lib/client/read.ts';
import { outcomeText, type RunOutcome } from '../../lib/engine/outcome.ts';
import type { Markup } from '../../lib/features/experiment/report/markup.ts';
import type { Measure } from '../../lib/stats/measures.ts';
import { AnswerText } from './text.tsx';

export type Tone = 'good' | 'bad' | 'warn' | 'busy' | 'plain';

export const Badge = ({ tone = 'plain', children }: { tone?: Tone; children: ComponentChildren }) => (
  <span class={`badge ${tone}`}>{children}</span>
);

const TONES: Record<RunOutcome | RunSummary['status'], Tone> = {
  running: 'busy',
  succeeded: 'good',
  ok: 'good',
  failed_rows: 'warn',
  gate_failed: 'bad',
  outage: 'warn',
  failed: 'bad',
  stopped: 'warn',
  cancelled: 'plain',
};

/** Green only if nothing about the run needs a second look. */
export const OutcomeBadge = ({ run }: { run: RunSummary }) => (
  <Badge tone={TONES[run.outcome ?? run.status]}>
    {run.status === 'stopped' ? 'stopped at budget' : outcomeText(run)}
  </Badge>
);

interface JudgedProps {
  answer: string | null;
  right?: boolean;
  /** How much of an answer that is not wholly right is right, from 0 to 1. */
  partly?: number;
  measure?: Measure;
}

/** An answer, marked by a sign as well as a colour if it can be judged. */
export function Judged({ answer, right, partly, measure }: JudgedProps) {
  const [tone, sign, meaning] = right
    ? ['good', '✓', 'right']
    : partly
      ? ['warn', '≈', 'partly right']
      : ['bad', '✗', 'wrong'];
  return (
    <span class={right === undefined ? 'text' : `text judged ${tone}`}>
      {right !== undefined && <span role="img" aria-label={`${meaning}:`}>{`${sign}\u00a0`}</span>}
      <AnswerText answer={answer ?? '(no answer)'} measure={measure} />
      {!!partly && <span class="share quiet small">scores {partly.toFixed(2)}</span>}
    </span>
  );
}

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
