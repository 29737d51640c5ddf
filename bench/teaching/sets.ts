import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sort } from 'd3-array';
import { digest } from '../../lib/digest.ts';
import type { Example } from '../../lib/procedures/procedure.ts';

const TEST_ROWS = 200;

/** Each set's target was chosen before any test row was answered. */
export const SETS = {
  banking: {
    source: 'banking77',
    task: 'Which intent does the bank customer have?',
    target: 0.9,
    // The 19 intents about a transfer or a top-up, which are easy to confuse.
    keep: ({ label }: Example) => /transfer|top_?up|topping/.test(label),
  },
  emotion: {
    source: 'emotion',
    task: 'Which emotion does the tweet express?',
    target: 0.8,
    keep: () => true,
  },
  home: {
    source: 'clinc150',
    task: 'Which intent does the request to a home assistant have?',
    target: 0.9,
    keep: ({ domain }: Example & { domain?: string }) => domain === 'home',
  },
};
export type SetName = keyof typeof SETS;

export function writeRows(path: string, rows: Example[]): string {
  writeFileSync(path, rows.map((row) => `${JSON.stringify(row)}\n`).join(''));
  return path;
}

/** Writes a set's training rows and a fixed sample of its test rows into `folder`. */
export function openSet(name: SetName, data: string, folder: string) {
  const { source, keep, task, target } = SETS[name];
  const read = (part: string): Example[] =>
    sort(
      readFileSync(join(data, source, `${part}.jsonl`), 'utf8')
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line))
        .filter(keep)
        .map(({ text, label }) => ({ text, label })),
      ({ text }) => digest(text),
    );
  const test = read('test').slice(0, TEST_ROWS);
  const tested = new Set(test.map(({ text }) => text.trim()));
  const train = read('train').filter(({ text }) => !tested.has(text.trim()));
  mkdirSync(folder, { recursive: true });
  const files = {
    train: { file: writeRows(join(folder, 'train.jsonl'), train) },
    test: { file: writeRows(join(folder, 'test.jsonl'), test) },
  };
  const labels = [...new Set(train.map(({ label }) => label))].sort();
  return { name, folder, task, labels, target, train, test, files };
}
export type OpenSet = ReturnType<typeof openSet>;

/** What one arm gave on a set's test rows, and the calls and tokens that it took. */
export interface ArmResult {
  predictions: (string | null)[];
  teaching: Usage;
  testing: Usage;
  /** The share of test rows that went to the teacher. */
  sentOn?: number;
  note?: string;
}

export type Usage = Record<'student' | 'teacher', { calls: number; tokens: number }>;
export const noUsage = (): Usage => ({ student: { calls: 0, tokens: 0 }, teacher: { calls: 0, tokens: 0 } });
