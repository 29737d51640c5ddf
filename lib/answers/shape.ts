import type { Json } from '../json.ts';
import type { Metric } from '../stats/analysis-data.ts';
import type { Scores } from '../stats/confusion.ts';

/**
 * What an answer to one task looks like, and how it is asked for, read and scored. Answers and truths are text
 * in the shape's own spelling, so they are stored the same way for every shape. Null stands for no answer.
 */
export interface Shape {
  /** Throws an `InputError` if the settings make no task. `where` says where the user gave them. */
  check(where: string): void;

  prompt: {
    /** What the model may answer. It follows the task's sentence. */
    options: string;
    /** Completes "Reply with …". */
    format: string;
    /** Asked once after a reply that cannot be read. */
    followUp: string;
  };
  /** Asks for the answer as JSON, where a provider has structured output. */
  schema: Record<string, Json>;
  /** Every answer that there is, if they can be listed. A model that can be is held to them. */
  choices?: { lead: string; options: string[] };
  /** An answer as `prompt.format` asks for it. */
  print(answer: string): string;

  /** Never guesses. */
  readReply(reply: string): string | null;
  /** A file's label in the shape's spelling, or undefined if no answer could equal it. */
  readTruth(label: string): string | undefined;

  /** From 0 to 1, where 1 is right. */
  score(answer: string | null, truth: string): number;
  /** The answer that several samples agree on, and the share of them that do. */
  vote(answers: (string | null)[]): { answer: string | null; agreement: number };

  /** The groups that training rows are sampled from, and the group of a row. */
  strata: string[];
  stratumOf(truth: string): string;

  /** What intervals and paired tests are computed on. */
  metric: Metric;
  /** Adds up a run's scores, a row at a time. */
  scorer(): { add(truth: string, answer: string | null): void; scores(): Scores };
}
