import { z } from 'zod';
import { RequestSettings } from '../../engine/requests.ts';
import type { Json } from '../../json.ts';

const [text, count] = [z.string(), z.number().int()];
const Answer = (z.unknown() as z.ZodType<Json>).describe(
  'A class, a list of tags, a grade or an object of fields.',
);

export const ReviewQuery = z.object({
  rows: z
    .enum(['doubtful', 'all'])
    .optional()
    .describe('`all` also queues the answers that nothing casts doubt on, last.'),
});
export type ReviewQuery = z.infer<typeof ReviewQuery>;

export const Review = z.object({
  command: text.describe("The reviewed run's."),
  running: z.boolean().describe('If so, more rows may come.'),
  task: text,
  /** An answer is one of the options, any number of them, or a value for each. */
  form: z.enum(['one', 'many', 'fields']),
  options: z.array(text),
  descriptions: z.record(text, text).optional(),
  queue: z.array(text).describe('The ids of the rows to review, least sure first. At most 100,000.'),
  beyond: count.describe('How many more did not fit the queue.'),
  reviewed: z.array(text).describe('The ids of the rows that a person has answered, oldest first.'),
  /** What gave the answers, and what teaching again starts from. */
  procedure: z.object({ steps: text, examples: count }),
  teaching: text.optional().describe('The last run that was taught from these corrections.'),
});
export type Review = z.infer<typeof Review>;

export const Doubt = z.enum(['picked', 'unanswered', 'unsure', 'disputed', 'failed']);
export type Doubt = z.infer<typeof Doubt>;

export const ReviewRow = z.object({
  id: text,
  text: text.describe('Cut after 50,000 characters.'),
  doubt: Doubt.optional().describe('Why it needs a person. `disputed`: the answer is not its label.'),
  answer: Answer,
  answeredBy: z.enum(['student', 'teacher']),
  confidence: z.number().optional().describe("The student's."),
  label: Answer.optional().describe("The file's own."),
  reasoning: text.optional(),
  error: text.optional(),
  similar: z.array(z.object({ text, label: Answer, reviewed: z.boolean() })),
  correction: Answer.optional().describe("A person's answer."),
});
export type ReviewRow = z.infer<typeof ReviewRow>;

export const CorrectionRequest = z.strictObject({ label: Answer });

/** The models are those of the reviewed run, unless others are named. */
export const TeachAgainRequest = z.strictObject(RequestSettings.shape);
export type TeachAgainRequest = z.infer<typeof TeachAgainRequest>;
