import { shapeOf } from '../../answers/index.ts';
import { type Task, taskOf } from '../../answers/task.ts';
import type { Context } from '../../engine/context.ts';
import { CallError } from '../../models/errors.ts';
import { mapPool } from '../../pool.ts';
import { cosines, embed } from '../../procedures/embeddings.ts';
import { highest, poolOf } from '../../procedures/examples.ts';
import type { Demonstration, Example, Procedure } from '../../procedures/procedure.ts';
import { excerpt, REPLY_TOKENS, systemMessage, user } from '../../procedures/prompt.ts';
import { teachItems } from '../teach/loop/job.ts';
import { inSeededOrder } from '../teach/loop/sample.ts';
import { answerForTeaching } from '../teach/loop/steps-kind.ts';
import { type ClassCellJob, poolItem, type Shots } from './job.ts';

let lastPool: { name: string; rows: Example[] } | undefined;

/** The chunks of a data set follow one another, so a process keeps the last pool that it read. */
async function poolRows({ at, job, items }: Context<ClassCellJob>): Promise<Example[]> {
  const name = `${at.runId} ${job.data.name}`;
  const pool =
    lastPool?.name === name ? lastPool : { name, rows: await poolItem(items, job.data.name).need() };
  lastPool = pool;
  return pool.rows;
}

/** As many as there are classes, or for tags and fields, six. */
export const demonstrationCount = (task: Task): number => shapeOf(task).choices?.options.length ?? 6;

/** Gives the training rows to show before each text. */
async function choose(
  context: Context<ClassCellJob>,
  shots: Shots,
  texts: string[],
): Promise<(text: string) => Example[]> {
  const { run, job, items, ask } = context;
  const count = demonstrationCount(job);
  if (shots.sampler === 'similar') {
    const rows = await poolRows(context);
    const pool = poolOf(rows);
    const nearest = (scores: ArrayLike<number>) =>
      highest(scores, count)
        .flatMap((row) => rows[row] ?? [])
        .reverse();
    if (!shots.embedded) return (text) => nearest(pool.words.similarities(pool.words.vectorOf(text)));
    // Each job asks for the embeddings itself, so that they count in its cost.
    const [vectors, inputs] = [
      await embed(
        ask,
        rows.map(({ text }) => text),
      ),
      await embed(ask, texts),
    ];
    return (text) => nearest(cosines(vectors, inputs[texts.indexOf(text)]));
  }

  const teaching = teachItems(items, shots.lesson);
  const classes = (await teaching.sample.need()).filter((rows) => rows.length > 0);
  if (shots.sampler === 'unbalanced') {
    const [lucky] = inSeededOrder(classes.flatMap((rows) => rows.slice(0, 1)));
    const shown = inSeededOrder(classes.find(([first]) => first?.label === lucky?.label) ?? []).slice(
      0,
      count,
    );
    return () => shown;
  }
  const hard = shots.sampler === 'hard' ? (await teaching.hard(1).need()).examples : [];
  // A class with no row of the kind that is wanted is still shown, by its first row.
  const rows = await mapPool(classes, run.concurrency, async (candidates) => {
    if (shots.sampler === 'hard')
      return candidates.find((row) => hard.some(({ text }) => text === row.text)) ?? candidates[0];
    for (const row of candidates)
      if ((await answerForTeaching(taskOf(job), row.text, ask)).prediction === row.label) return row;
    return candidates[0];
  });
  const shown = inSeededOrder(rows.filter((row) => row !== undefined));
  return () => shown;
}

/** Gives the demonstrations for each text of a chunk. Every chunk works them out again, from stored replies. */
export async function demonstrationsFor(
  context: Context<ClassCellJob>,
  procedure: Procedure,
  texts: string[],
) {
  const { run, job, ask } = context;
  const { shots } = job;
  const examplesFor = shots ? await choose(context, shots, texts) : () => [];
  const explained = new Map<string, Promise<Demonstration>>();
  const explain = async (example: Example) => {
    const messages = [
      systemMessage(procedure),
      user(
        `Text: ${excerpt(example.text)}`,
        `The right class is ${example.label}. Give the reasoning that leads to it.`,
      ),
    ];
    const { text, cutOff } = await ask('student', { messages, replyTokens: REPLY_TOKENS.reasoning }).catch(
      (error) => {
        // An example that the student will not explain is shown bare, rather than failing every row.
        if (error instanceof CallError && !error.transient) return { text: '', cutOff: false };
        throw error;
      },
    );
    // The answer line is added back with the true label, whatever the student concluded.
    const reasoning = text.replace(/^\W*Answer\W*?:.*$/gim, '').trim();
    return { ...example, explanation: cutOff ? undefined : reasoning };
  };
  return async (text: string): Promise<Demonstration[]> => {
    if (!shots?.explained) return examplesFor(text);
    return mapPool(examplesFor(text), run.concurrency, (example) => {
      const known = explained.get(example.text) ?? explain(example);
      explained.set(example.text, known);
      return known;
    });
  };
}
