/** What is asked of stored procedures and what they reply. The API checks and documents its routes with these. */
import { z } from 'zod';
import { cursor, someText } from '../../engine/requests.ts';
import { Input } from '../../files/inline-rows.ts';
import type { Json } from '../../json.ts';
import { Budget } from '../../models/config.ts';
import { StepsObject } from '../../procedures/steps-file.ts';
import { Version, VersionNumber } from '../../procedures/stored.ts';

/** API Gateway waits 30 seconds, in which a function must also start, and may have to start a run. */
export const LONGEST_ANSWER_MS = 25_000;

const [text, count] = [z.string(), z.number().int()];

const Published = z.strictObject({
  steps: StepsObject.optional(),
  script: text.optional(),
  student: someText.optional(),
  teacher: someText.optional(),
  prices: z.array(text).optional().describe('Each is `MODEL=IN/OUT`. A deployment refuses them.'),
  confidence: z.boolean().optional().describe('False gives answers no confidence.'),
  unsure: z.enum(['teacher', 'blank']).optional().describe("Who answers under the steps file's threshold."),
});

export const PublishRequest = Published.extend({
  dailyBudget: Budget.optional().describe(
    "In dollars. Default: what it was, or at first a run's usual budget.",
  ),
}).refine(
  ({ steps, script }) => (steps === undefined) !== (script === undefined),
  'Give one of steps and script',
);
export type PublishRequest = z.infer<typeof PublishRequest>;

/** A procedure, with the version that answers. */
export const ProcedureSummary = z.object({
  name: text,
  ...Version.shape,
  dailyBudget: z.number(),
  updatedAt: text,
});
export type ProcedureSummary = z.infer<typeof ProcedureSummary>;

/** A procedure, with the content of one version. */
export const ProcedureDetail = z.object({
  ...Published.shape,
  ...ProcedureSummary.shape,
  current: count.describe('The version that answers.'),
  versions: z.array(Version).describe('The newest 100.'),
  spentToday: z
    .number()
    .describe('In dollars, since midnight UTC. Calls in flight count at their worst case.'),
});
export type ProcedureDetail = z.infer<typeof ProcedureDetail>;

export const AnswerRequest = z.strictObject({
  input: Input,
  version: VersionNumber.optional(),
  timeoutMs: count.min(1).max(LONGEST_ANSWER_MS).optional(),
  store: z
    .boolean()
    .optional()
    .describe('True keeps the input and its answer. False also stops a slow script from becoming a run.'),
});
export type AnswerRequest = z.infer<typeof AnswerRequest>;

export const AnswerReply = z.object({
  answer: (z.unknown() as z.ZodType<Json>).describe(
    'Null if the reply could not be read, or is left for a person.',
  ),
  confidence: z.number().optional(),
  answeredBy: z.enum(['student', 'teacher', 'nobody']).optional(),
  reasoning: text.optional(),
  procedure: text,
  version: count,
  usage: z.object({ inputTokens: count, cachedTokens: count, outputTokens: count }),
  cost: z.object({ usd: z.number(), calls: count }),
  warnings: z.array(text),
  runId: text.optional().describe('The run that is finishing a script. Its result will have the answer.'),
});
export type AnswerReply = z.infer<typeof AnswerReply>;

export const KeptAnswer = z.object({ id: text, time: text, input: Input, ...AnswerReply.shape });
export type KeptAnswer = z.infer<typeof KeptAnswer>;

export const KeptQuery = z.object({
  limit: z.coerce.number<number>().int().min(1).max(1000).optional(),
  after: cursor(/^[\w-]{1,64}$/),
});
export type KeptQuery = z.infer<typeof KeptQuery>;
