import { isOneClass, shapeOf } from '../answers/index.ts';
import type { Json } from '../json.ts';
import type { Ask } from '../models/chat.ts';
import { openDirectClient } from '../models/client/send.ts';
import { Config } from '../models/config.ts';
import { FREE } from '../models/prices.ts';
import { Endpoints } from '../models/providers/endpoints.ts';
import { connectProviders, providerOf } from '../models/providers/index.ts';
import { DEFAULT_MODELS } from '../models/providers/openai/profile.ts';
import { answer } from '../procedures/answer.ts';
import { checkProcedure, thresholdWarnings } from '../procedures/check.ts';
import { textOf } from '../procedures/input.ts';
import { readStepsFile } from '../procedures/steps-file.ts';
import { sleep } from '../time.ts';

export interface ClassifierOptions {
  /** Default: `gpt-6-luna`. */
  model?: string;
  /** Default: `OPENAI_BASE_URL`, or OpenAI. */
  baseUrl?: string;
  /** Default: `OPENAI_API_KEY`. */
  apiKey?: string;
  /** Give each answer a confidence. */
  confidence?: boolean;
  /** For answers under the file's threshold: ask the teacher, or give no label. */
  unsure?: 'teacher' | 'blank';
  /** Default: `gpt-6.2-sol`. */
  teacher?: string;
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
}

/**
 * Gives a function that classifies one text, or one row of columns, with a steps file. It sends what `thinksteps classify` sends and
 * retries as that does, but there is no store, so no reply is reused and no budget applies.
 */
export async function loadClassifier(
  stepsFile: string,
  options: ClassifierOptions = {},
): Promise<(input: string | Record<string, Json>) => Promise<Classification>> {
  const {
    model: id = DEFAULT_MODELS.student,
    baseUrl = process.env.OPENAI_BASE_URL,
    apiKey = process.env.OPENAI_API_KEY,
    teacher = DEFAULT_MODELS.teacher,
    confidence,
    unsure,
  } = options;
  const procedure = checkProcedure({ ...(await readStepsFile(stepsFile)), confidence, unsure }, stepsFile);
  for (const warning of thresholdWarnings(procedure, id)) process.emitWarning(warning);
  const endpoints = new Endpoints(Config.parse({}), { OPENAI_BASE_URL: baseUrl, OPENAI_API_KEY: apiKey });
  const endpoint = endpoints.get('default');
  const key = endpoints.keyFor(endpoint);
  const connection = connectProviders({ keyFor: async () => key });
  const ids = { student: id, teacher, embedder: procedure.examples?.embedder ?? '' };
  const ask: Ask = (role, question) => {
    const model = {
      id: ids[role],
      endpoint,
      profile: providerOf(endpoint).profile(ids[role], role),
      price: FREE,
    };
    return openDirectClient(connection, model, sleep)(role, question);
  };

  const { toJson } = shapeOf(procedure);
  const valued = (text: string | null) =>
    !isOneClass(procedure) && { answer: text === null ? null : toJson(text) };
  return async (input) => {
    const { prediction, reasoning, confidence, answeredBy } = await answer(
      procedure,
      textOf(procedure, input),
      ask,
    );
    return {
      label: prediction,
      ...valued(prediction),
      reasoning,
      ...(answeredBy && { confidence, answeredBy }),
    };
  };
}
