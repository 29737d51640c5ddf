import { shapeOf } from '../answers/index.ts';
import type { Ask, Question, Reply } from '../models/chat.ts';
import { mapPool } from '../pool.ts';
import type { Procedure } from './procedure.ts';
import { followUpMessages, REPLY_TOKENS, replyTokensOf, studentMessages } from './prompt.ts';

export interface Answer {
  /** Null if the reply could not be read, even when the model was asked again. */
  prediction: string | null;
  reasoning: string;
  /** The share of samples that gave the prediction, if the procedure takes samples. */
  agreement?: number;
}

/** High enough that a student in doubt gives different answers. */
const SAMPLING_TEMPERATURE = 1;

/** A reply that was cut off or cannot be read gets one follow-up question. */
async function askOnce(procedure: Procedure, question: Question, ask: Ask): Promise<Answer> {
  const shape = shapeOf(procedure);
  const read = ({ text, cutOff }: Reply) => (cutOff ? null : shape.readReply(text));

  const reply = await ask('student', question);
  const prediction = read(reply);
  if (prediction !== null) return { prediction, reasoning: reply.text };

  const messages = followUpMessages(procedure, question.messages, reply.text);
  const second = await ask('student', { messages, replyTokens: REPLY_TOKENS.label });
  return { prediction: read(second), reasoning: reply.text };
}

/**
 * Follows a procedure on one input. Batches, teaching and the library all answer with this, and differ only
 * in the `ask` that they pass. Throws `CallError` if the input gets no reply.
 */
export async function answer(procedure: Procedure, input: string, ask: Ask): Promise<Answer> {
  const { samples } = procedure;
  const messages = studentMessages(procedure, input, await procedure.examplesFor?.(input));
  const question = { messages, replyTokens: replyTokensOf(procedure) };
  if (samples === undefined) return askOnce(procedure, question, ask);

  const answers = await mapPool([...Array(samples).keys()], samples, (sample) =>
    askOnce(procedure, { ...question, sample, temperature: SAMPLING_TEMPERATURE }, ask),
  );
  const { answer: prediction, agreement } = shapeOf(procedure).vote(answers.map((one) => one.prediction));
  const reasoning = answers.find((one) => one.prediction === prediction)?.reasoning ?? '';
  return { prediction, reasoning, agreement };
}

/** An `ask` by which the teacher answers in the student's place. */
export const asTeacher =
  (ask: Ask): Ask =>
  (_, question) =>
    ask('teacher', question);
