import { z } from 'zod';
import { InputError } from '../errors.ts';
import { scored } from '../stats/analysis-data.ts';
import { MEASURES, type Measure } from '../stats/measures.ts';
import type { Items } from './items.ts';
import type { RowsJob } from './jobs.ts';
import { cursor } from './requests.ts';

export const AnswersQuery = z.object({
  cell: z
    .string()
    .optional()
    .describe("The id of an experiment's cell; or for a teaching's test rows, `before` or `after`."),
  label: z.string().optional(),
  prediction: z.string().optional(),
  /** `unanswered` rows have no prediction. They are also `wrong`, if they have a label. */
  only: z.enum(['wrong', 'unanswered', 'failed', 'warned']).optional(),
  limit: z.coerce.number().int().min(1).max(200).optional(),
  after: cursor(/^\d{1,9}-\d{1,9}-\d{1,9}$/),
});
export type AnswersQuery = z.infer<typeof AnswersQuery>;

const AnsweredRow = z.object({
  id: z.string(),
  /** Counted from 1, where there is more than one. */
  repeat: z.number().int().optional(),
  /** Cut if it is very long. */
  text: z.string(),
  label: z.string().optional(),
  prediction: z.string().nullable(),
  /** Absent if the row has no label. */
  right: z.boolean().optional(),
  /** For an answer that is partly right: how much, between 0 and 1. */
  partly: z.number().optional(),
  reasoning: z.string().optional(),
  error: z.string().optional(),
  warning: z.string().optional(),
});
export type AnsweredRow = z.infer<typeof AnsweredRow>;

/** A page may be short, or empty, and still have a `next`. */
export const AnswersPage = z.object({
  rows: z.array(AnsweredRow),
  /** How answers are scored, which says how to read them: tags and fields are JSON. A script's have none. */
  measure: z.enum(Object.keys(MEASURES) as [Measure]).optional(),
  next: z.string().optional(),
});
export type AnswersPage = z.infer<typeof AnswersPage>;

const MOST_CHARACTERS = 4000;
/** A search for rare rows pauses after so many chunks, to answer within the API's time. */
const MOST_CHUNKS = 500;

const cut = (text: string) => (text.length > MOST_CHARACTERS ? `${text.slice(0, MOST_CHARACTERS)}…` : text);

/** Jobs whose rows can be browsed, one for each repeat. */
export interface Answered {
  jobs: string[];
  /** Whether their results hold the rows' labels. If so, a row's text is read only when it is shown. */
  labelsStored: boolean;
  /** Gives the scoring of one job's outputs: right or wrong, or from 0 to 1. */
  judge(job: RowsJob): (output: string, truth: string) => boolean | number;
  measure?(job: RowsJob): Measure;
}

const textOf = (inputs: Record<string, string>) =>
  Object.keys(inputs).length === 1
    ? Object.values(inputs).join('')
    : Object.entries(inputs)
        .map(([name, value]) => `${name}: ${value}`)
        .join('\n');

export async function answersOf(
  items: Items,
  answered: Answered | undefined,
  query: AnswersQuery,
): Promise<AnswersPage> {
  if (!answered) throw new InputError('no_rows', 'This run has no answered rows.');
  const { label, prediction, only, limit = 50, after = '0-0-0' } = query;
  const names = answered.jobs;
  const rows: AnsweredRow[] = [];
  let [firstRepeat = 0, chunk = 0, first = 0] = after.split('-').map(Number);
  let chunksRead = 0;
  let measure: Measure | undefined;
  for (let repeat = firstRepeat; repeat < names.length; repeat++, chunk = 0) {
    const name = names[repeat] ?? '';
    const job = await items.job<RowsJob>(name).need();
    const judge = answered.judge(job);
    measure = answered.measure?.(job);
    for (; chunk < job.data.chunks; chunk++, first = 0) {
      if (chunksRead++ === MOST_CHUNKS) return { rows, measure, next: `${repeat}-${chunk}-0` };
      const results = (await items.results(name, chunk).get()) ?? [];

      const read = () => items.rows(job.data.name, chunk).need();
      let data = answered.labelsStored ? undefined : await read();
      for (const [i, stored] of results.entries()) {
        if (!stored || i < first) continue;
        const result = { ...stored, label: stored.label ?? data?.[i]?.label };
        if (label !== undefined && result.label !== label) continue;
        if (prediction !== undefined && result.output !== prediction) continue;
        const { right, partly }: { right?: boolean; partly?: number } =
          result.label === undefined
            ? {}
            : scored(result.output !== null && judge(result.output, result.label));
        const { output, failure, warning } = result;
        const is = { wrong: right === false, unanswered: output === null, failed: failure, warned: warning };
        if (only && !is[only]) continue;
        if (rows.length === limit) return { rows, measure, next: `${repeat}-${chunk}-${i}` };
        data ??= await read();
        rows.push({
          id: `${chunk}-${i}`,
          repeat: names.length > 1 ? repeat + 1 : undefined,
          text: cut(textOf(data[i]?.inputs ?? {})),
          label: result.label,
          prediction: result.output && cut(result.output),
          right,
          partly,
          reasoning: result.reasoning && cut(result.reasoning),
          error: result.failure?.message,
          warning: result.warning,
        });
      }
    }
  }
  return { rows, measure };
}
