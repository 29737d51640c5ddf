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
  provider: z
    .string()
    .min(1)
    .optional()
    .describe("A provider's prefix. Default: the endpoint's name if it has no URL, or else `openai`."),
  baseUrl: BaseUrl.optional().describe("In place of the provider's usual URL."),
  apiKeyEnv: z
    .string()
    .regex(/^[A-Z_][A-Z0-9_]*$/, 'expected the name of an environment variable')
    .optional()
    .describe('The variable that holds the key.'),
  requestsPerMinute: positive.optional().describe('For each model, over all runs that share a store.'),
  tokensPerMinute: positive
    .optional()
    .describe('Likewise. A request counts as its prompt plus its output cap.'),
  timeoutSeconds: z
    .number()
    .positive()
    .max(300)
    .optional()
    .describe('Default: 60 to 300, by the output cap.'),
});

export const StatedPrice = z.strictObject({
  input: rate,
  output: rate,
  cachedInput: rate.optional(),
  cacheWrite: rate.optional(),
  reasoning: rate.optional(),
});

const ModelSettings = z.strictObject({
  endpoint: z.string().optional().describe('Default: `default`.'),
  id: z.string().min(1).optional().describe("The provider's name for it."),
  price: StatedPrice.optional().describe(
    'Dollars per million tokens: `input`, `output`, and perhaps `cachedInput`, `cacheWrite` and `reasoning`.',
  ),
  maxOutputTokens: positive.optional().describe('Replaces every output cap.'),
  reasoningEffort: z.string().min(1).optional().describe('Any value but `none` lets it think.'),
  flex: z.boolean().optional().describe('Use the flex tier.'),
});

/** `thinksteps.config.yaml`. */
export const Config = z.strictObject({
  version: z.literal(1).optional(),
  teacher: z.string().min(1).optional(),
  student: z.string().min(1).optional(),
  budget: Budget.optional(),
  concurrency: Concurrency.optional(),
  endpoints: z
    .record(z.string(), EndpointSettings)
    .default({})
    .describe('By name. `OPENAI_BASE_URL` beats the URL of `default`.'),
  models: z.record(z.string(), ModelSettings).default({}).describe('By name.'),
});
export type Config = z.infer<typeof Config>;

export const invalidConfig = (message: string) => new InputError('invalid_config', message);
