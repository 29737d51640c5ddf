import { mean, range, sort, sum } from 'd3-array';
import { shapeOf } from '../../answers/index.ts';
import type { Task } from '../../answers/task.ts';
import { type Calls, capOf, modelFor, type Range } from '../../engine/estimate.ts';
import { meanBytes, type RowSource } from '../../engine/rows.ts';
import type { Run } from '../../engine/run.ts';
import type { Message } from '../../models/chat.ts';
import { sizeOf } from '../../models/cost.ts';
import { CONFIDENCE_SAMPLES, REASON_CHARACTERS } from '../../procedures/answer.ts';
import { EMBEDDED_AT_A_TIME } from '../../procedures/embeddings.ts';
import { type Example, type Procedure, reasons } from '../../procedures/procedure.ts';
import { excerpt, followUpMessages, replyTokensOf, studentMessages } from '../../procedures/prompt.ts';

interface Answers extends Range {
  textBytes: number;
  /** The steps, or while they are yet to be written, their size in tokens. */
  steps?: string | Range;
  shown?: Example[];
  /** Whether each demonstration comes with the student's explanation. */
  explained?: boolean;
  role?: 'teacher';
}

const LIKELY_TOKENS = { reasoning: 150 };

/** The calls for so many answers, each of which may need a follow-up. */
export function answerCalls(task: Task, models: Run['models'], answers: Answers): Calls[] {
  const { likely, most, textBytes, steps, shown = [], explained } = answers;
  const role = answers.role ?? 'student';
  const procedure = { ...task, steps: typeof steps === 'object' ? '…' : steps };
  const shape = shapeOf(task);
  const asked = studentMessages(procedure, 'x'.repeat(Math.ceil(textBytes)), shown);
  // A provider counts a schema as part of the prompt.
  const schemaBytes = shape.schema ? Buffer.byteLength(JSON.stringify(shape.schema)) : 0;
  const sized = (messages: Message[]) => ({
    ...sizeOf(messages),
    bytes: sizeOf(messages).bytes + schemaBytes,
  });
  const reason = shape.whyUnread && 'x'.repeat(3 * REASON_CHARACTERS);
  const replyTokens = replyTokensOf(procedure);
  const cap = capOf(models, role, replyTokens);
  const written = typeof steps === 'object' ? steps : { likely: 0, most: 0 };
  const explanations = explained ? shown.length : 0;
  const quotes = {
    likely: written.likely + explanations * LIKELY_TOKENS.reasoning,
    most: written.most + explanations * cap,
  };
  const likelyReplyTokens = reasons(procedure)
    ? Math.max(LIKELY_TOKENS.reasoning, 2 * shape.tokens.likely)
    : shape.tokens.likely;
  return [
    { role, likely, most, size: sized(asked), quotes, replyTokens, likelyReplyTokens },
    {
      role,
      likely: 0,
      most,
      size: sized(followUpMessages(shape, asked, '', reason)),
      quotes: { likely: 0, most: quotes.most + cap },
      replyTokens: shape.tokens.most,
      likelyReplyTokens: shape.tokens.likely,
    },
  ];
}

export const meanTextBytes = async (source: RowSource): Promise<number> =>
  (await meanBytes(source)).get('text') ?? 0;

/** The calls that `answer` makes for so many inputs: for examples, the answers, their confidence and the unsure. */
export function procedureCalls(
  procedure: Omit<Procedure, 'steps'> & { steps?: string | Range },
  models: Run['models'],
  inputs: Range & Pick<Answers, 'textBytes' | 'role'>,
): Calls[] {
  const { steps, examples, confidence, unsure, threshold } = procedure;
  const { print } = shapeOf(procedure);
  const sizes =
    examples?.rows.map(({ text, label }) => Buffer.byteLength(excerpt(text) + print(label))) ?? [];
  const label = examples?.rows[0]?.label ?? '';
  const length = Math.max(0, (mean(sizes) ?? 0) - (examples ? Buffer.byteLength(print(label)) : 0));
  const shown = range(examples?.show ?? 0).map(() => ({ text: 'x'.repeat(length), label }));
  // At worst, every input is shown the longest examples.
  const longest = sum(sort(sizes).slice(-shown.length)) - shown.length * (mean(sizes) ?? 0);
  const times = (likely: number, most: number, role = inputs.role) =>
    answerCalls(procedure, models, {
      ...inputs,
      likely: inputs.likely * likely,
      most: inputs.most * most,
      steps,
      shown,
      role,
    }).map(({ quotes = { likely: 0, most: 0 }, ...calls }) => ({
      ...calls,
      quotes: { ...quotes, most: quotes.most + longest },
    }));

  const samples = confidence || unsure ? CONFIDENCE_SAMPLES : 0;
  // A model that reasons usually gives no log probabilities either.
  const { rejectsLogprobs, reasons: thinks } = modelFor(models, inputs.role ?? 'student').profile;
  const isSampled = threshold?.from ? threshold.from === 'agreement' : rejectsLogprobs || thinks;
  const calls: Calls[] = times(1 + (isSampled ? samples : 0), 1 + samples);
  if (unsure === 'teacher') calls.push(...times(threshold?.unsure ?? 1, 1, 'teacher'));
  if (examples?.embedder) {
    const model = models[`embedder:${examples.embedder}`];
    const embedding = { role: 'embedder', model, replyTokens: 0, likelyReplyTokens: 0 } as const;
    const count = Math.ceil(sizes.length / EMBEDDED_AT_A_TIME);
    calls.push(
      {
        ...embedding,
        likely: count,
        most: count,
        size: { bytes: sum(sizes) / count, messages: EMBEDDED_AT_A_TIME },
      },
      {
        ...embedding,
        likely: inputs.likely,
        most: inputs.most,
        size: { bytes: inputs.textBytes, messages: 1 },
      },
    );
  }
  return calls;
}
