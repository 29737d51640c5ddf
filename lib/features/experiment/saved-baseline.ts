/** A run's scores as a file to commit, so that the gate works on a machine that never saw the run. */
import { z } from 'zod';
import { digest } from '../../digest.ts';
import { type CellData, creditOf, nameOf, type ScoredAnswer, scored } from '../../stats/analysis-data.ts';
import { MEASURES, type Measure } from '../../stats/measures.ts';

const score = z.number().min(0).max(1);
/** A score; or for a wrong answer also what its metric needs: the hash of its class, or the terms of its sums. */
const Answer = z.union([score, z.tuple([score, z.union([z.string(), z.array(z.number())])])]);
/** Its OpenAPI type is given here, since the generated one would leave out the answers. */
const Row = z.tuple([z.string()], Answer).meta({
  type: 'array',
  items: { type: ['string', 'number', 'array'] },
  description: "The hash of a row's text and label, and then its answer in each repeat.",
});

export const SavedBaseline = z.object({
  version: z.literal(1),
  cells: z.array(
    z.object({
      id: z.string(),
      dataset: z.string(),
      method: z.string(),
      setting: z.string().optional(),
      teacher: z.string().optional(),
      student: z.string(),
      measure: z.enum(Object.keys(MEASURES) as [Measure]),
      rows: z.array(Row),
    }),
  ),
});
export type SavedBaseline = z.infer<typeof SavedBaseline>;

const hashOfRow = (key: string) => key.slice(0, 16);
const hashOfClass = (label: string) => digest(label).slice(0, 8);

/** For cells whose rows are all done. */
export function toSaved(cells: CellData[]): SavedBaseline {
  function savedAnswer({ measure, sums }: CellData, answer: ScoredAnswer | null, truth: string) {
    const { output = null, right = false } = answer ?? {};
    if (!answer || right || output === null) return Number(right);
    const detail = sums?.termsOf(output, truth) ?? (measure === 'macro-f1' && hashOfClass(output));
    return detail ? ([creditOf(answer), detail] as z.infer<typeof Answer>) : creditOf(answer);
  }
  return {
    version: 1,
    cells: cells.map((cell) => ({
      ...nameOf(cell),
      measure: cell.measure,
      rows: cell.rows.map(({ key, truth }, i) => [
        hashOfRow(key),
        ...cell.repeats.map((answers) => savedAnswer(cell, answers[i] ?? null, truth)),
      ]),
    })),
  };
}

/** A row to a line, so that a change to the file can be read as a diff. */
export function formatSaved({ version, cells }: SavedBaseline): string {
  const parts = cells.map(({ rows, ...name }) => {
    const lines = rows.map((row) => JSON.stringify(row)).join(',\n');
    return `${JSON.stringify(name).slice(0, -1)},"rows":[\n${lines}\n]}`;
  });
  return `{"version":${version},"cells":[\n${parts.join(',\n')}\n]}\n`;
}

/** A saved baseline's cells, with the texts and labels of the rows that the current cells have too. */
export function fromSaved({ cells }: SavedBaseline, current: CellData[]): CellData[] {
  return cells.map(({ rows: saved, ...name }) => {
    const now = current.find(({ id }) => id === name.id);
    const known = new Map(now?.rows.map((row) => [hashOfRow(row.key), row]));
    const classes = new Map(now?.labels?.map((label) => [hashOfClass(label), label]));
    const rows = saved.map(([hash]) => known.get(hash) ?? { key: hash, text: '', truth: '' });

    const answerOf = (answer: z.infer<typeof Answer> | undefined, truth: string): ScoredAnswer | null => {
      if (answer === undefined) return null;
      const [credit, detail] = typeof answer === 'number' ? [answer] : answer;
      const output = credit === 1 ? truth : typeof detail === 'string' ? (classes.get(detail) ?? null) : null;
      return {
        output,
        ...scored(credit),
        failed: false,
        ...(typeof detail === 'object' && { terms: detail }),
      };
    };
    const repeats = Array.from({ length: (saved[0]?.length ?? 1) - 1 }, (_, repeat) =>
      saved.map(([, ...answers], i) => answerOf(answers[repeat], rows[i]?.truth ?? '')),
    );
    return {
      ...name,
      labels: now?.labels,
      sums: now?.sums,
      rows,
      repeats,
      cost: { usd: 0, calls: 0, modelMs: 0 },
    };
  });
}
