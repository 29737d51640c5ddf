import { diffArrays } from 'diff';
import type { RunEvent } from '../../features/index.ts';
import { passName } from '../../features/teach/loop/method.ts';
import { counted, figure, indent, oneLine, percent } from '../../text/layout.ts';

const BATCHES: Record<string, string> = { before: 'before teaching', after: 'after teaching' };
/** With more hard examples than this, a run that is being followed shows a bar in place of their rounds. */
const MOST_ROUNDS_SHOWN = 12;

function changes(before: string, after: string): string[] {
  return diffArrays(before.split('\n'), after.split('\n'))
    .filter((part) => part.added || part.removed)
    .flatMap((part) => part.value.filter(Boolean).map((line) => `${part.added ? '+' : '-'} ${line}`));
}

function attemptView(event: RunEvent & { type: 'attempt' }): string {
  const { example, attempt, analysis, candidates, kept, before } = event;
  const best = candidates[kept ?? -1];
  const fixing = candidates.filter(({ fixes }) => fixes).length;
  const checked =
    best?.score === undefined
      ? ''
      : ` The one kept gets ${best.score} of ${counted(example, 'earlier example')} right.`;
  const lines = best
    ? [`Candidates that fix it: ${fixing} of ${candidates.length}.${checked}`, ...changes(before, best.steps)]
    : [
        candidates.length > 0
          ? 'Its edits got no more rows right, so they are undone.'
          : 'The teacher wrote no usable steps.',
      ];
  for (const fault of new Set(event.rejected)) lines.push(`A revision was rejected. ${oneLine(fault, 160)}`);
  if (best?.steps === before) lines.push('The steps are unchanged.');
  return `  Attempt ${attempt}. Teacher: ${oneLine(analysis, 200)}\n${indent(lines.join('\n'), '    ')}`;
}

/** Puts a run's events into words. */
export class Narrator {
  readonly #everyRound: boolean;
  #manyRounds = false;

  constructor({ everyRound = false } = {}) {
    this.#everyRound = everyRound;
  }

  describe(event: RunEvent): string | undefined {
    if (event.type === 'example') this.#manyRounds = !this.#everyRound && event.of > MOST_ROUNDS_SHOWN;
    if (this.#manyRounds && 'example' in event) return undefined;
    switch (event.type) {
      case 'progress':
      case 'rows':
        return undefined;
      case 'study':
        return `The teacher studied ${figure(event.rows)} of ${counted(event.of, 'training row')}${event.groups > 1 ? `, in ${event.groups} groups of classes` : ''}.`;
      case 'contest': {
        const outcome = `"${event.chosen}" is the choice so far, with ${percent(event.accuracy)} of ${counted(event.rows, 'row')} right`;
        return event.rows === 0
          ? undefined
          : `\nValidation${event.pass > 0 ? `, pass ${event.pass}` : ''}: ${outcome}.`;
      }
      case 'warning':
        return `warning: ${event.message}`;
      case 'hard-examples':
        return `Found ${counted(event.found, 'hard example')}: for each class, a row that the student gets wrong.`;
      case 'initial-steps':
        return event.steps === '' ? undefined : `\nInitial steps\n${indent(event.steps)}`;
      case 'example': {
        const verdict = event.right ? 'right' : 'wrong';
        return `\nHard example ${event.example + 1} of ${event.of} [${oneLine(event.label, 60)}]: ${oneLine(event.text, 160)}\n  Student: ${oneLine(event.prediction ?? 'no answer', 100)} (${verdict})`;
      }
      case 'attempt':
        return attemptView(event);
      case 'disputed':
        return `  The teacher's own answer is ${oneLine(event.teacher, 60)}, so the label may be wrong. These revisions are undone.`;
      case 'validation': {
        const { pass, score, rows, of } = event;
        const outcome =
          score === null
            ? `losing after ${rows} of ${of} rows`
            : `${percent(score)} on ${counted(of, 'row')}`;
        return of === 0 ? undefined : `\nValidation, ${passName(pass)}: ${outcome}.`;
      }
      case 'fresh-errors':
        return `\nPass ${event.pass}: ${counted(event.found, 'fresh error')}.`;
      case 'grid':
        return `${counted(event.cells, 'cell')}, which share ${counted(event.teachings, 'teaching')}.`;
      case 'plan':
        return `\nPlan\n${indent(event.plan.trim())}\n`;
      case 'script':
        return event.revision === 0
          ? 'The planner wrote a script.'
          : `The planner wrote repair ${event.revision}.`;
      case 'fault':
        return `The script has a fault:\n${indent(event.message)}`;
      case 'batch':
        return (
          BATCHES[event.job] && `\nClassifying ${counted(event.rows, 'test row')} ${BATCHES[event.job]}.`
        );
      case 'submitted':
        return `Submitted ${counted(event.calls, 'call')} to the Batch API, which has 24 hours to answer.`;
    }
  }
}
