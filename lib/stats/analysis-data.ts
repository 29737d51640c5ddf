import type { Measure, Sums } from './measures.ts';
import { NO_CLASS, PENDING, type Rows } from './rows.ts';

export interface CellName {
  dataset: string;
  method: string;
  setting?: string;
  teacher?: string;
  student: string;
}

export interface NamedCell extends CellName {
  /** Stable across runs of the same experiment file. */
  id: string;
}

export interface ScoredAnswer {
  output: string | null;
  right: boolean;
  /** For an answer that is partly right: how much, between 0 and 1. */
  partly?: number;
  /** In place of an output that was not kept: what it adds to its metric's sums. */
  terms?: number[];
  failed: boolean;
  /** It failed at the provider, so it says nothing of the method. */
  lost?: boolean;
}

/** The fields of a `ScoredAnswer` for a row's score. */
export function scored(given: number | boolean): { right: boolean; partly?: number } {
  const score = Number(given);
  return score > 0 && score < 1 ? { right: false, partly: score } : { right: score === 1 };
}

export const creditOf = ({ right, partly }: { right: boolean; partly?: number }): number =>
  partly ?? Number(right);

/** How a set of answers is scored. Macro-F1 needs the classes, and a score with partial credit its sums. */
export interface Metric {
  measure: Measure;
  labels?: string[];
  sums?: Sums;
}

export interface CellData extends NamedCell, Metric {
  /** The test rows, the same in all cells of a data set. `key` is a digest of a row, so copies share it. */
  rows: { key: string; text: string; truth: string }[];
  /** `repeats[r][i]` is row i in repeat r, or null if the run did not reach it. */
  repeats: (ScoredAnswer | null)[][];
  /** Of answering, in all repeats, at list price even if replies were reused. */
  cost: { usd: number; calls: number; modelMs: number };
  /** `rounds` has the rows corrected in each class after each round. */
  teaching?: { usd: number; calls: number; rounds?: { label: string; corrected: Record<string, number> }[] };
  /** The task-specific text of its prompts, in `o200k_base` tokens. */
  promptTokens?: number;
}

export function nameOf({ id, dataset, method, setting, teacher, student }: NamedCell): NamedCell {
  return { id, dataset, method, ...(setting && { setting }), ...(teacher && { teacher }), student };
}

/** Names a cell by its method, and by whatever else tells it from the others. */
export function titleAmong(cells: CellName[]): (cell: CellName) => string {
  const varies = (part: keyof CellName) => new Set(cells.flatMap((cell) => cell[part] ?? [])).size > 1;
  const [dataset, setting, teacher, student] = (['dataset', 'setting', 'teacher', 'student'] as const).map(
    varies,
  );
  return (cell) =>
    [
      dataset && cell.dataset,
      cell.method,
      setting && cell.setting,
      teacher && cell.teacher && `taught by ${cell.teacher}`,
      student && cell.student,
    ]
      .filter(Boolean)
      .join(' / ');
}

/** Turns the rows and answers of cells that share their rows into the numbers that stats/ works on. */
export class Coding {
  readonly rows: Rows;
  /** The classes; or with partial credit, every truth and answer. */
  readonly labels: string[];
  readonly #numbers: Map<string, number>;
  /** Answers that are known only by their terms. They are numbered after the labels. */
  readonly #terms: number[][] = [];

  constructor({ measure, sums, rows }: CellData, others: CellData[]) {
    const classed = measure === 'macro-f1';
    const named = others.flatMap(({ labels = [], repeats }) =>
      sums ? repeats.flat().flatMap((answer) => answer?.output ?? []) : labels,
    );
    this.labels = classed || sums ? [...new Set([...named, ...rows.map(({ truth }) => truth)])] : [];
    this.#numbers = new Map(this.labels.map((label, i) => [label, i]));
    const units = new Map([...new Set(rows.map(({ key }) => key))].map((key, i) => [key, i]));
    this.rows = {
      measure,
      classes: classed ? this.labels.length : 1,
      truth: Int32Array.from(rows, ({ truth }) => this.#numbers.get(truth) ?? 0),
      unit: Int32Array.from(rows, ({ key }) => units.get(key) ?? 0),
      units: units.size,
      summed: sums && { metric: sums, texts: this.labels, terms: this.#terms },
    };
  }

  answers({ repeats }: CellData): Int32Array[] {
    return repeats.map((answers) =>
      this.rows.truth.map((truth, i) => {
        const answer = answers[i];
        if (!answer) return PENDING;
        if (answer.right) return truth;
        if (answer.terms) return this.labels.length + this.#terms.push(answer.terms) - 1;
        const given = answer.failed || answer.output === null ? undefined : this.#numbers.get(answer.output);
        return given === undefined || given === truth ? NO_CLASS : given;
      }),
    );
  }
}
