import type { TruthFormat } from '../files/truths.ts';
import type { Json } from '../json.ts';
import type { Metric } from '../stats/analysis-data.ts';
import type { Scorer } from '../stats/measures.ts';
import type { ShapeSettings } from './task.ts';

/** One thing that is wrong with an answer. Like mistakes on other rows have the same `kind`. */
export interface Mistake {
  kind: string;
  detail?: string;
}

/**
 * What an answer to one task looks like, and how it is asked for, read and scored. Answers and truths are text
 * in the shape's own spelling, so they are stored the same way for every shape. Null stands for no answer.
 */
export interface Shape {
  /** Throws an `InputError` if the settings make no task. `where` says where the user gave them. */
  check(where: string): void;

  /** What prompts call an answer, as in "the right class". */
  noun: string;
  prompt: {
    /** What the model may answer. It follows the task's sentence. */
    options: string;
    /** Completes "Reply with …". */
    format: string;
    /** Asked once after a reply that cannot be read. */
    followUp: string;
  };
  /** Asks for the answer as JSON, where a provider has structured output. */
  schema?: Record<string, Json>;
  /** Every answer that there is, if they can be listed. A model that can be is held to them. */
  choices?: { lead: string; options: string[] };
  /** How long an answer is, in tokens. */
  tokens: { likely: number; most: number };
  /** An answer as `prompt.format` asks for it. */
  print(answer: string): string;
  /** An answer as JSON output gives it. */
  toJson(answer: string): Json;

  /** Never guesses. */
  readReply(reply: string): string | null;
  /** Why a reply cannot be read, to tell the model. */
  whyUnread?(reply: string): string | undefined;

  /** How a file holds truths, unless each is one word or number in one column. */
  inFile?: TruthFormat;
  /** A file's label in the shape's spelling, or undefined if no answer could equal it. */
  readTruth(label: string): string | undefined;
  /**
   * What a file's labels mean for the task: settings that they decide, and what to tell the user. Throws an
   * `InputError` if they cannot be scored. Without this, labels are checked against the classes.
   */
  meet?(labels: string[], path: string): { settings?: Partial<ShapeSettings>; warnings?: string[] };

  /** From 0 to 1, where 1 is right. */
  score(answer: string | null, truth: string): number;
  mistakes(answer: string | null, truth: string): Mistake[];

  /** The groups that training rows are sampled from, and the group of a row. */
  strata: string[];
  stratumOf(truth: string): string;

  /** What intervals and paired tests are computed on. */
  metric: Metric;
  scorer(): Scorer;
}

/** The parts of a shape whose answers are too many to sample rows by. */
export const ONE_STRATUM = { strata: [''], stratumOf: () => '' };

export const SHORT_ANSWER = { likely: 6, most: 256 };
