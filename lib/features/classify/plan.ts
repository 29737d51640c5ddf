import { type Calls, capOf, type Range } from '../../engine/estimate.ts';
import { addedColumns } from '../../engine/export.ts';
import { type ClassifyJob, MAIN_JOB } from '../../engine/jobs.ts';
import { checkCount, meanBytes, type RowSource, renamedColumns, storeRows } from '../../engine/rows.ts';
import type { Run } from '../../engine/run.ts';
import type { Plan } from '../../engine/start.ts';
import { InputError } from '../../errors.ts';
import type { Dataset } from '../../files/dataset.ts';
import { listOf } from '../../files/row.ts';
import { sizeOf } from '../../models/cost.ts';
import {
  AUTO,
  type Example,
  followUpMessages,
  REPLY_TOKENS,
  studentMessages,
  type Task,
} from '../../procedures/prompt.ts';
import { labelKey } from '../../text/labels.ts';

/** Enough that transitions cost next to nothing, and few enough for one handler's 15 minutes. */
export const ROWS_A_CHUNK = 250;

export function checkLabels(labels: string[], where: string): void {
  const keys = labels.map(labelKey);
  const twice = labels.find((label, i) => keys.indexOf(labelKey(label)) !== i);
  if (twice !== undefined)
    throw new InputError('invalid_labels', `${where} names "${twice}" twice. Name each class once.`);
  if (keys.includes(''))
    throw new InputError('invalid_labels', `${where} has an empty class name. Remove it.`);
  if (labels.length < 2) {
    throw new InputError(
      'invalid_labels',
      `${where} has only the class ${listOf(labels)}. A task needs at least two.`,
    );
  }
}

/** A file's rows, with its labels spelled as the task spells them. */
export function rowsToClassify(dataset: Dataset, labels: string[]): RowSource & { warnings: string[] } {
  const spelling = new Map(labels.map((label) => [labelKey(label), label]));
  const spelled = new Map([...dataset.labels.keys()].map((label) => [label, spelling.get(labelKey(label))]));
  const strangers = [...spelled.keys()].filter((label) => spelled.get(label) === undefined);
  const { path, columns } = dataset.table;
  const mismatch = `${path} has the labels ${listOf(strangers)}, which are not among the classes (${listOf(labels)}).`;
  if (strangers.length > 0 && strangers.length === spelled.size) {
    throw new InputError(
      'unknown_labels',
      `${mismatch} No row could be right: rename them, or check --label-column.`,
    );
  }
  const source = {
    columns,
    count: dataset.count,
    warnings: [...dataset.notes, ...(strangers.length > 0 ? [`${mismatch} Those rows count as wrong.`] : [])],
    async *rows() {
      for await (const { values, text, label } of dataset.examples()) {
        yield { values, inputs: { text }, label: label && (spelled.get(label) ?? label) };
      }
    },
  };
  checkCount(source, ROWS_A_CHUNK);
  return source;
}

interface Answers {
  likely: number;
  most: number;
  textBytes: number;
  /** The steps, or while they are yet to be written, their size in tokens. */
  steps?: string | Range;
  shown?: Example[];
  /** Whether each demonstration comes with the student's explanation. */
  explained?: boolean;
  role?: 'teacher';
}

const LIKELY_TOKENS = { label: 6, reasoning: 150 };

/** The calls for so many answers, each of which may need a follow-up. */
export function answerCalls(task: Task, models: Run['models'], answers: Answers): Calls[] {
  const { likely, most, textBytes, steps, shown = [], explained } = answers;
  const role = answers.role ?? 'student';
  const asked = studentMessages(
    task,
    typeof steps === 'object' ? '…' : steps,
    'x'.repeat(Math.ceil(textBytes)),
    shown,
  );
  const kind = steps ? 'reasoning' : 'label';
  const cap = capOf(models, role, REPLY_TOKENS[kind]);
  const written = typeof steps === 'object' ? steps : { likely: 0, most: 0 };
  const explanations = explained ? shown.length : 0;
  const quotes = {
    likely: written.likely + explanations * LIKELY_TOKENS.reasoning,
    most: written.most + explanations * cap,
  };
  return [
    {
      role,
      likely,
      most,
      size: sizeOf(asked),
      quotes,
      replyTokens: REPLY_TOKENS[kind],
      likelyReplyTokens: LIKELY_TOKENS[kind],
    },
    {
      role,
      likely: 0,
      most,
      size: sizeOf(followUpMessages(asked, '', task)),
      quotes: { likely: 0, most: quotes.most + cap },
      replyTokens: REPLY_TOKENS.label,
      likelyReplyTokens: LIKELY_TOKENS.label,
    },
  ];
}

export function batchInvocations(rows: number): Range {
  const invocations = 1 + Math.ceil(rows / ROWS_A_CHUNK);
  return { likely: invocations, most: invocations };
}

export function planClassify(
  dataset: Dataset,
  prompt: Task & Pick<ClassifyJob, 'reasoning' | 'batchApi'> & { steps?: string },
): Plan {
  checkLabels(prompt.labels, 'The list of classes');
  const source = rowsToClassify(dataset, prompt.labels);
  // The plain prompt asks for no reasoning, so there would be none to keep.
  const steps = prompt.steps || (prompt.reasoning ? AUTO : undefined);
  const changed =
    steps === AUTO ? ['To have reasoning to keep, the student is asked to think step by step.'] : [];
  return {
    command: 'classify',
    cast: ['student'],
    warnings: [
      ...source.warnings,
      ...renamedColumns(source, addedColumns({ kind: 'classify', ...prompt })),
      ...changed,
    ],
    async workload(models) {
      const { count } = source;
      const textBytes = (await meanBytes(source)).get('text') ?? 0;
      const calls = answerCalls(prompt, models, { likely: count, most: count, textBytes, steps });
      return {
        calls: calls.map((kind) => ({ ...kind, batched: prompt.batchApi })),
        invocations: batchInvocations(count + ROWS_A_CHUNK),
      };
    },
    async place(items) {
      const data = await storeRows(items, MAIN_JOB, source, ROWS_A_CHUNK);
      await items.job(MAIN_JOB).put({ kind: 'classify', ...prompt, steps, data });
    },
  };
}
