import { openDirectClient } from '../models/client/send.ts';
import { Config } from '../models/config.ts';
import { Endpoints } from '../models/endpoints.ts';
import { FREE } from '../models/prices.ts';
import { connectProviders, providerOf } from '../models/providers/index.ts';
import { DEFAULT_MODELS } from '../models/providers/openai/parameters.ts';
import { answer } from '../procedures/answer.ts';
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
  const procedure = await readStepsFile(stepsFile);
  const endpoints = new Endpoints(Config.parse({}), { OPENAI_BASE_URL: baseUrl, OPENAI_API_KEY: apiKey });
  const endpoint = endpoints.get('default');
  const model = { id, endpoint, profile: providerOf(endpoint).profile(id, 'student'), price: FREE };
  const key = endpoints.keyFor(endpoint);
  const ask = openDirectClient(connectProviders({ keyFor: async () => key }), model, sleep);
  return async (text) => {
    const { prediction, reasoning } = await answer(procedure, text, ask);
    return { label: prediction, reasoning };
  };
}
