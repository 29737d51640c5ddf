import { range, sum } from 'd3-array';
import { shapeOf } from '../answers/index.ts';
import type { Shape } from '../answers/shape.ts';
import { vote } from '../answers/vote.ts';
import { ThinkstepsError } from '../errors.ts';
import type { Ask, Question, Reply } from '../models/chat.ts';
import { mapPool } from '../pool.ts';
import { oneLine } from '../text/layout.ts';
import { similarExamples, supportFor } from './examples.ts';
import { type Procedure, reasons, type Threshold } from './procedure.ts';
import { followUpMessages, replyTokensOf, studentMessages } from './prompt.ts';

export interface Answer {
  /** Null if the reply could not be read, even when the model was asked again, or if the row is left for a person. */
  prediction: string | null;
  reasoning: string;
  /** The share of samples that gave the prediction, if the procedure takes samples. */
  agreement?: number;
  /** The student's, from 0 to 1, if the procedure asks for it. */
  confidence?: number;
  confidenceFrom?: Threshold['from'];
  /** Given with the confidence. `nobody` is a row that is left for a person. */
  answeredBy?: 'student' | 'teacher' | 'nobody';
  /** The student's answer to a row that is left for a person. */
  guess?: string;
}

/** High enough that a student in doubt gives different answers. */
const SAMPLING_TEMPERATURE = 1;
/** Without log probabilities, an answer is compared with so many more samples. */
export const CONFIDENCE_SAMPLES = 4;

/** The most of a follow-up question that says why a reply could not be read. */
export const REASON_CHARACTERS = 400;

/** Where a reply's answer is: from its last line that opens JSON, or the line after its last "Answer:", or its last line. */
function spanOfAnswer(text: string): [start: number, end: number] {
  const json = [...text.matchAll(/^\{/gm)].at(-1);
  const marker = [...text.matchAll(/answer\W{0,3}:\s*/gi)].at(-1);
  if (json && !marker) return [json.index, text.length];
  const start = marker ? marker.index + marker[0].length : text.trimEnd().lastIndexOf('\n') + 1;
  return [start, /[[{]/.test(text.charAt(start)) ? text.length : `${text}\n`.indexOf('\n', start)];
}

/** The probability that the model gave to its answer. */
function probabilityOf({ text, logprobs }: Reply): number | undefined {
  if (!logprobs?.length) return undefined;
  const [start, end] = spanOfAnswer(text);
  let [position, sum] = [0, 0];
  for (const { token, logprob } of logprobs) {
    if (position < end && position + token.length > start) sum += logprob;
    position += token.length;
  }
  return Math.min(1, Math.exp(sum));
}

/**
 * Asks the student for an answer of a shape, held to its choices or its schema where the model can be. A reply that
 * was cut off or cannot be read gets one follow-up question. With `afterReasoning`, the model first writes freely.
 */
export async function askFor(shape: Shape, question: Question, ask: Ask, { afterReasoning = false } = {}) {
  const { readReply, whyUnread, choices, schema, tokens } = shape;
  const read = ({ text, cutOff }: Reply) => (cutOff ? null : readReply(text));

  const held = afterReasoning ? { choices: choices && { ...choices, afterReasoning } } : { choices, schema };
  const first = await ask('student', { ...question, ...held });
  const prediction = read(first);
  if (prediction !== null) return { prediction, reasoning: first.text, reply: first };

  const reason = whyUnread && (first.cutOff ? 'That reply was too long.' : whyUnread(first.text));
  const reply = await ask('student', {
    messages: followUpMessages(
      shape,
      question.messages,
      first.text,
      oneLine(reason ?? '', REASON_CHARACTERS),
    ),
    replyTokens: tokens.most,
    choices,
    schema,
    logprobs: question.logprobs,
  });
  return { prediction: read(reply), reasoning: first.text, reply };
}

const askOnce = (procedure: Procedure, question: Question, ask: Ask) =>
  askFor(shapeOf(procedure), question, ask, { afterReasoning: reasons(procedure) });

const askSamples = (procedure: Procedure, question: Question, ask: Ask, count: number) =>
  mapPool(range(count), count, (sample) =>
    askOnce(procedure, { ...question, sample, temperature: SAMPLING_TEMPERATURE }, ask),
  );

async function withConfidence(
  procedure: Procedure,
  input: string,
  question: Question,
  ask: Ask,
): Promise<Answer> {
  // A threshold holds only for the kind of confidence that it was measured on.
  const logprobs = procedure.threshold?.from === 'agreement' ? undefined : true;
  const { prediction, reasoning, reply } = await askOnce(procedure, { ...question, logprobs }, ask);
  const given = { prediction, reasoning, answeredBy: 'student' } as const;
  if (prediction === null) return { ...given, confidence: 0 };

  const support = supportFor(procedure.examples, input, prediction);
  const probability = logprobs && probabilityOf(reply);
  if (probability !== undefined)
    return { ...given, confidence: support * probability, confidenceFrom: 'logprobs' };

  if (procedure.unsure && procedure.threshold?.from === 'logprobs') {
    const fix = 'Use the student that it was set for, or teach again with --target.';
    throw new ThinkstepsError(
      'no_logprobs',
      `The threshold was set on log probabilities, and this student gave none. ${fix}`,
    );
  }

  const { score } = shapeOf(procedure);
  const others = await askSamples(procedure, question, ask, CONFIDENCE_SAMPLES);
  const agreeing = 1 + sum(others, (other) => score(other.prediction, prediction));
  return {
    ...given,
    confidence: (support * agreeing) / (1 + CONFIDENCE_SAMPLES),
    confidenceFrom: 'agreement',
  };
}

/**
 * Follows a procedure on one input. Batches, teaching and the library all answer with this, and differ only
 * in the `ask` that they pass. Throws `CallError` if the input gets no reply.
 */
export async function answer(procedure: Procedure, input: string, ask: Ask): Promise<Answer> {
  const { examples, samples, unsure, threshold } = procedure;
  const shown = await (procedure.examplesFor?.(input) ?? (examples && similarExamples(examples, input, ask)));
  const question = {
    messages: studentMessages(procedure, input, shown),
    replyTokens: replyTokensOf(procedure),
  };

  if (samples !== undefined) {
    const answers = await askSamples(procedure, question, ask, samples);
    const { answer: prediction, agreement } = vote(
      shapeOf(procedure),
      answers.map((one) => one.prediction),
    );
    return {
      prediction,
      agreement,
      reasoning: answers.find((one) => one.prediction === prediction)?.reasoning ?? '',
    };
  }
  if (!procedure.confidence && !unsure) {
    const { prediction, reasoning } = await askOnce(procedure, question, ask);
    return { prediction, reasoning };
  }

  const given = await withConfidence(procedure, input, question, ask);
  const isSure = given.prediction !== null && (given.confidence ?? 0) >= (threshold?.confidence ?? 0);
  if (isSure || !unsure) return given;
  if (unsure === 'blank')
    return { ...given, prediction: null, answeredBy: 'nobody', guess: given.prediction ?? undefined };
  const { prediction, reasoning } = await askOnce(procedure, question, asTeacher(ask));
  return { ...given, prediction, reasoning, answeredBy: 'teacher' };
}

/** An `ask` by which the teacher answers in the student's place. */
export const asTeacher =
  (ask: Ask): Ask =>
  (role, question) =>
    ask(role === 'student' ? 'teacher' : role, question);
