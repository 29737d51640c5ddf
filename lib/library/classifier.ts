import { z } from 'zod';
import { isOneClass, shapeOf } from '../answers/index.ts';
import { unlessAborted, withDeadline } from '../deadline.ts';
import { InputError } from '../errors.ts';
import { Input } from '../files/inline-rows.ts';
import type { Json } from '../json.ts';
import { OneAnswer } from '../models/client/one-answer.ts';
import { StatedPrice } from '../models/config.ts';
import { toUsd } from '../models/cost.ts';
import { DEFAULT_MODELS } from '../models/providers/openai/profile.ts';
import { answer } from '../procedures/answer.ts';
import { checkProcedure, thresholdWarnings } from '../procedures/check.ts';
import { embedOnce } from '../procedures/embed-once.ts';
import { textOf } from '../procedures/input.ts';
import { readStepsFile, stepsFrom } from '../procedures/steps-file.ts';
import { directModels } from './direct-models.ts';

interface Limits {
  /** For the whole answer, with its retries. It then fails with the code `deadline_exceeded`. Default: none. */
  timeoutMs?: number;
  /** How often a call is sent again after a provider's fault. Default: 5, or 11 when told to slow down. */
  retries?: number;
}

export interface ClassifierOptions extends Limits {
  /** A name, or `PROVIDER/MODEL`. Default: `gpt-6-luna`. */
  model?: string;
  /** Default: `OPENAI_BASE_URL`, or OpenAI. */
  baseUrl?: string;
  /** The key for `model`'s provider. Default: `OPENAI_API_KEY`, or that provider's usual variable. */
  apiKey?: string;
  /** Give each answer a confidence. */
  confidence?: boolean;
  /** For answers under the file's threshold: ask the teacher, or give no label. */
  unsure?: 'teacher' | 'blank';
  /** Default: `gpt-6.2-sol`. */
  teacher?: string;
  /** By model, in dollars per million tokens. Default: the provider's list prices, where they are known. */
  prices?: Record<string, { input: number; output: number; cachedInput?: number }>;
}

/** For one input. These limits replace the classifier's. */
export interface ClassifyOptions extends Limits {
  /** Closes the request in flight, and rejects with the signal's reason. */
  signal?: AbortSignal;
}

export interface Classification {
  /** The class. For any other shape, `answer` as JSON text. Null if the reply could not be read, even when asked again. */
  label: string | null;
  /** Only for tags, a grade or fields: a list, a number or an object, or null. */
  answer?: Json;
  reasoning: string;
  /** These two come with `confidence` or `unsure`. The confidence is the student's, from 0 to 1. */
  confidence?: number;
  answeredBy?: 'student' | 'teacher' | 'nobody';
  /** Of all the calls that this answer took. The cached tokens are part of `inputTokens`. */
  usage: { inputTokens: number; cachedTokens: number; outputTokens: number };
  /** `usd` is null if a model that answered has no known price. A call whose bill was lost counts at its worst case. */
  cost: { usd: number | null; calls: number };
  /** Such as that the provider seems to have cut the prompt. */
  warnings: string[];
}

type Row = string | Record<string, Json>;

interface Classify {
  (input: Row, options: ClassifyOptions | undefined): Promise<Classification>;
  /** Apart from the other, so that `texts.map(classify)` compiles. */
  (input: Row): Promise<Classification>;
}

const Options = z.object({
  timeoutMs: z.number().positive().or(z.literal(Infinity)).optional(),
  retries: z.number().int().nonnegative().optional(),
  prices: z.record(z.string(), StatedPrice).optional(),
});

function checkOptions(options: object): void {
  const { error } = Options.safeParse(options);
  if (error) throw new InputError('invalid_option', z.prettifyError(error));
}

/**
 * Gives a function that classifies one text, or one row of columns. `steps` is a steps file's path, or its content.
 * It sends what `thinksteps classify` sends, but there is no store, so no reply is reused and no budget applies.
 */
export async function loadClassifier(
  steps: string | object,
  options: ClassifierOptions = {},
): Promise<Classify> {
  checkOptions(options);
  const { model = DEFAULT_MODELS.student, teacher = DEFAULT_MODELS.teacher, confidence, unsure } = options;
  const where = typeof steps === 'string' ? steps : 'The steps';
  const content = typeof steps === 'string' ? await readStepsFile(steps) : stepsFrom(steps, where);
  const procedure = checkProcedure({ ...content, confidence, unsure }, where);
  for (const warning of thresholdWarnings(procedure, model)) process.emitWarning(warning);
  const names = {
    student: model,
    teacher: unsure === 'teacher' ? teacher : undefined,
    embedder: procedure.examples?.embedder,
  };
  const { models, connection, unpriced } = await directModels(names, options);

  const { toJson } = shapeOf(procedure);
  const valued = (text: string | null) =>
    !isOneClass(procedure) && { answer: text === null ? null : toJson(text) };
  return async (input: Row, own: ClassifyOptions = {}) => {
    const { timeoutMs = options.timeoutMs, retries = options.retries, signal } = own;
    checkOptions({ timeoutMs, retries });
    if (!Input.safeParse(input).success)
      throw new InputError('missing_text', "Give a text, or an object with a row's columns.");
    const text = textOf(procedure, input);
    return withDeadline({ timeoutMs, signal }, async (deadline) => {
      const client = new OneAnswer({ connection, models, deadline, retries });
      await unlessAborted(embedOnce(procedure, client.ask), deadline.signal);
      const { prediction, reasoning, confidence, answeredBy } = await answer(procedure, text, client.ask);
      const isPriced = !client.replies.some(({ call }) => unpriced.has(call.role));
      return {
        label: prediction,
        ...valued(prediction),
        reasoning,
        ...(answeredBy && { confidence, answeredBy }),
        usage: client.usage,
        cost: { usd: isPriced ? toUsd(client.spent.cost) : null, calls: client.spent.calls },
        warnings: [...client.warnings],
      };
    });
  };
}
