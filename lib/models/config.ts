import { z } from 'zod';
import { InputError } from '../errors.ts';

const rate = z.number().nonnegative();
const positive = z.number().int().positive();

export const Budget = z.number().nonnegative().max(1_000_000);
export const Concurrency = positive.max(1024);

const BaseUrl = z
  .url({
    protocol: /^https?$/,
    error: 'expected an http(s) URL such as http://localhost:11434/v1',
    abort: true,
  })
  .refine((text) => {
    const { username, password, searchParams } = new URL(text);
    return (
      !username && !password && [...searchParams.keys()].every((name) => /^(api[-_]?)?version$/i.test(name))
    );
  }, 'the URL is stored with each run, so it cannot hold a password, or any query but api-version; put the key in a variable')
  .transform((text) => text.replace(/\/+(?=\?|$)/, ''));

export const EndpointSettings = z.strictObject({
  /** Default: `openai`, which is any server with OpenAI's API, or the provider that an endpoint with no URL is named after. */
  provider: z.string().min(1).optional(),
  baseUrl: BaseUrl.optional(),
  /** The name of the variable that holds the key, never the key. */
  apiKeyEnv: z
    .string()
    .regex(/^[A-Z_][A-Z0-9_]*$/, 'expected the name of an environment variable')
    .optional(),
  requestsPerMinute: positive.optional(),
  tokensPerMinute: positive.optional(),
  timeoutSeconds: z.number().positive().max(300).optional(),
});

export const StatedPrice = z.strictObject({
  input: rate,
  output: rate,
  cachedInput: rate.optional(),
  cacheWrite: rate.optional(),
  reasoning: rate.optional(),
});

const ModelSettings = z.strictObject({
  endpoint: z.string().optional(),
  /** The provider's name for it, if that differs. */
  id: z.string().min(1).optional(),
  price: StatedPrice.optional(),
  maxOutputTokens: positive.optional(),
  reasoningEffort: z.string().min(1).optional(),
  flex: z.boolean().optional(),
});

/** `thinksteps.config.yaml`. */
export const Config = z.strictObject({
  version: z.literal(1).optional(),
  teacher: z.string().min(1).optional(),
  student: z.string().min(1).optional(),
  budget: Budget.optional(),
  concurrency: Concurrency.optional(),
  endpoints: z.record(z.string(), EndpointSettings).default({}),
  models: z.record(z.string(), ModelSettings).default({}),
});
export type Config = z.infer<typeof Config>;

export const invalidConfig = (message: string) => new InputError('invalid_config', message);
