import { z } from 'zod';
import type { Client } from '../client/client.ts';
import type { AnswersPage } from '../engine/inspect-answers.ts';
import type { ScriptGraph } from '../features/script/inspect-graph.ts';
import type { NodeDetail } from '../features/script/inspect-node.ts';
import { type App, operation } from './operation.ts';

const [text, count] = [z.string(), z.number().int()];
const [maybe, ms] = [text.optional(), z.number().nullable()];
const whole = z.coerce.number().int().min(0);
const cursor = (form: RegExp) => text.regex(form).optional().describe('The `next` of the page before.');

const params = z.object({ id: text.min(1) });
const GraphQuery = z.object({
  revision: whole.optional().describe("0 for a planner's first script, and one more for each repair."),
  row: text
    .regex(/^\d{1,9}-\d{1,9}$/)
    .optional()
    .describe('Where a script ran on a file, the `id` of one of its answers.'),
});
const AnswersQuery = z.object({
  cell: maybe.describe("The id of an experiment's cell; or for a teaching's test rows, `before` or `after`."),
  label: maybe,
  prediction: maybe,
  only: z.enum(['wrong', 'unanswered']).optional(),
  limit: whole.min(1).max(200).optional(),
  after: cursor(/^\d{1,9}-\d{1,9}-\d{1,9}$/),
});

const Graph = z.object({
  script: text.nullable(),
  revision: count,
  revisions: count,
  inputs: z.record(text, text),
  nodes: z.array(
    z.object({
      step: count,
      line: count,
      operation: z.enum(['LLM', 'EACH', 'SPLIT', 'JOIN', 'FLATTEN', 'COUNT', 'CALC']),
      needs: z.array(count),
      state: z.enum(['waiting', 'running', 'done', 'failed', 'skipped']),
      ms,
      preview: text,
    }),
  ),
  criticalPath: z.array(count),
  fault: maybe,
}) satisfies z.ZodType<ScriptGraph>;

const Node = z.object({
  step: count,
  output: text.nullable(),
  error: maybe,
  ms,
  calls: z.array(
    z.object({
      prompt: text,
      reply: text.nullable(),
      error: maybe,
      ms: z.number().optional(),
      usd: z.number().optional(),
      tokens: z.object({ input: count, output: count }).optional(),
      reused: z.boolean().optional(),
    }),
  ),
  totalCalls: count,
  next: maybe,
}) satisfies z.ZodType<NodeDetail>;

const Answers = z.object({
  rows: z.array(
    z.object({
      id: text,
      repeat: count.optional(),
      text,
      label: maybe,
      prediction: text.nullable(),
      right: z.boolean().optional(),
      reasoning: maybe,
      error: maybe,
      warning: maybe,
    }),
  ),
  next: maybe,
}) satisfies z.ZodType<AnswersPage>;

/** Progress has no route of its own: it comes with a run's status. */
export function addInspectRoutes(app: App, client: Client): void {
  const ofRun = { method: 'get', params } as const;
  operation(
    app,
    {
      ...ofRun,
      id: 'graph',
      path: '/runs/{id}/graph',
      summary: "A script's nodes, with their states and times",
      query: GraphQuery,
      reply: Graph,
    },
    ({ params, query }) => client.graph(params.id, query),
  );
  operation(
    app,
    {
      ...ofRun,
      id: 'node',
      path: '/runs/{id}/graph/{step}',
      summary: "One node's prompts, replies, time and cost",
      params: params.extend({ step: text.regex(/^\d{1,15}$/) }),
      query: GraphQuery.extend({ after: cursor(/^\d{1,9}$/) }),
      reply: Node,
    },
    ({ params, query }) => client.node(params.id, Number(params.step), query),
  );
  operation(
    app,
    {
      ...ofRun,
      id: 'answers',
      path: '/runs/{id}/answers',
      summary: 'Rows, by label and prediction',
      query: AnswersQuery,
      reply: Answers,
    },
    ({ params, query }) => client.answers(params.id, query),
  );
}
