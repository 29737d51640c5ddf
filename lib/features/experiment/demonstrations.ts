import { taskOf } from '../../answers/task.ts';
import type { Context } from '../../engine/context.ts';
import type { Ask } from '../../models/chat.ts';
import { CallError } from '../../models/errors.ts';
import { mapPool } from '../../pool.ts';
import type { Demonstration, Example, Procedure } from '../../procedures/procedure.ts';
import { excerpt, REPLY_TOKENS, systemMessage, user } from '../../procedures/prompt.ts';
import { cosineScorer, EMBEDDED_AT_A_TIME, lexicalScorer, nearest } from '../../procedures/similarity.ts';
import { teachItems } from '../teach/loop/job.ts';
import { inSeededOrder } from '../teach/loop/sample.ts';
import { answerForTeaching } from '../teach/loop/steps-kind.ts';
import { type ClassCellJob, poolItem, type Shots } from './job.ts';

async function embed(ask: Ask, texts: string[]): Promise<Float32Array[]> {
  const starts = Array.from(
    { length: Math.ceil(texts.length / EMBEDDED_AT_A_TIME) },
    (_, i) => i * EMBEDDED_AT_A_TIME,
  );
  const parts = await mapPool(starts, 4, async (start) => {
    const messages = texts.slice(start, start + EMBEDDED_AT_A_TIME).map((text) => user(excerpt(text) || '…'));
    const vectors: number[][] = JSON.parse((await ask('embedder', { messages, replyTokens: 0 })).text);
    return vectors.map((vector) => Float32Array.from(vector));
  });
  return parts.flat();
}

/** For each text, as many training rows as there are classes. */
async function choose(
  context: Context<ClassCellJob>,
  shots: Shots,
  texts: string[],
): Promise<(text: string) => Example[]> {
  const { run, job, items, ask } = context;
  const count = job.labels.length;
  if (shots.sampler === 'similar') {
    const pool = await poolItem(items, job.data.name).need();
    const pooled = pool.map(({ text }) => text);
    if (!shots.embedded) {
      const score = lexicalScorer(pooled);
      return (text) => nearest(pool, score(text), count);
    }
    const [score, inputs] = [cosineScorer(await embed(ask, pooled)), await embed(ask, texts)];
    return (text) => nearest(pool, score(inputs[texts.indexOf(text)] ?? new Float32Array()), count);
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
    const reasoning = (text.split('</think>').at(-1) ?? '').replace(/^\W*Answer\W*?:.*$/gim, '').trim();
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
