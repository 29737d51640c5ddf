import type { Ask } from '../models/client/client.ts';
import { nextStep } from '../models/client/retries.ts';
import { Config } from '../models/config.ts';
import { Endpoints } from '../models/endpoints.ts';
import { RequestError } from '../models/errors.ts';
import { type Model, outputCap } from '../models/model.ts';
import { FREE } from '../models/prices.ts';
import { DEFAULT_MODELS, profileOf } from '../models/profiles.ts';
import { openAiBackend } from '../models/providers/openai/openai.ts';
import { classifyText } from '../procedures/answer.ts';
import { readStepsFile } from '../procedures/steps-file.ts';
import { sleep } from '../time.ts';

export interface ClassifierOptions {
  /** Default: `gpt-6-luna`. */
  model?: string;
  /** Default: `OPENAI_BASE_URL`, or OpenAI. */
  baseUrl?: string;
  /** Default: `OPENAI_API_KEY`. */
  apiKey?: string;
}

export interface Classification {
  /** Null if the reply named no class, even when asked again. */
  label: string | null;
  reasoning: string;
}

/**
 * Gives a function that classifies one text with a steps file. It sends what `thinksteps classify` sends and
 * retries as that does, but there is no store, so no reply is reused and no budget applies.
 */
export async function loadClassifier(
  stepsFile: string,
  options: ClassifierOptions = {},
): Promise<(text: string) => Promise<Classification>> {
  const {
    model: id = DEFAULT_MODELS.student,
    baseUrl = process.env.OPENAI_BASE_URL,
    apiKey = process.env.OPENAI_API_KEY,
  } = options;
  const { steps, ...task } = await readStepsFile(stepsFile);
  const endpoints = new Endpoints(Config.parse({}), { OPENAI_BASE_URL: baseUrl, OPENAI_API_KEY: apiKey });
  const model: Model = {
    id,
    endpoint: endpoints.get('default'),
    profile: profileOf(id, 'student'),
    price: FREE,
  };
  const key = endpoints.keyFor(model.endpoint);
  const backend = openAiBackend(async () => key);

  const ask: Ask = async (role, { messages, replyTokens }) => {
    const request = {
      messages,
      maxOutputTokens: outputCap(model, role, replyTokens),
      temperature: 0,
      seed: 0,
    };
    for (let failures = 1; ; failures++) {
      try {
        return await backend(model, request, async () => {});
      } catch (error) {
        const next = error instanceof RequestError ? nextStep(error, failures) : error;
        if (typeof next !== 'number') throw next;
        await sleep(next);
      }
    }
  };
  return async (text) => {
    const { prediction, reasoning, error } = await classifyText(ask, task, text, { steps });
    if (error) throw error;
    return { label: prediction, reasoning };
  };
}
