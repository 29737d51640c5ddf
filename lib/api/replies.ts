/** What the routes answer. Each schema is checked against the type that the client returns. */

import { z } from 'zod';
import type { RunSummary } from '../client/read.ts';
import type { Quote } from '../engine/estimate.ts';
import { type Command, RUN_KINDS } from '../features/index.ts';
import type { NodeReport } from '../features/script/stored-nodes.ts';
import type { DataReport } from '../files/report.ts';
import type { Upload } from '../files/uploads.ts';

const [text, count, usd] = [z.string(), z.number().int(), z.number()];
const texts = z.array(text);
const next = text.optional();

const Bill = z
  .object({
    usd,
    calls: count,
    models: z.array(
      z.object({
        role: z.enum(['teacher', 'student', 'embedder']),
        model: text,
        calls: count,
        inputTokens: count,
        outputTokens: count,
        usd,
      }),
    ),
    aws: z.object({ transitions: count, invocations: count, usd }),
  })
  .meta({ id: 'Bill' });

const Summary = z
  .object({
    runId: text,
    command: z.enum(RUN_KINDS.map((kind) => kind.command as Command)),
    status: z.enum(['running', 'succeeded', 'failed', 'stopped', 'cancelled']),
    error: z.object({ code: text, message: text }).optional(),
    createdAt: text,
    endedAt: text.optional(),
    models: z.record(text, text),
    schedule: text.optional(),
    cost: z.object({
      ...Bill.shape,
      budget: usd,
      unknown: z.object({ calls: count, usd }),
      held: z.object({ batches: count, calls: count, usd }).optional(),
    }),
  })
  .meta({ id: 'Run' }) satisfies z.ZodType<RunSummary>;

const Node = z.object({
  step: count,
  output: text.nullable(),
  error: text.optional(),
  ms: z.number(),
}) satisfies z.ZodType<NodeReport>;

export const REPLIES = {
  upload: z.object({ file: text, expiresAt: text, url: text.optional() }) satisfies z.ZodType<Upload>,
  data: z.object({
    rows: count,
    labels: z.record(text, count),
    format: text,
    columns: texts,
    textColumns: texts,
    labelColumn: text.nullable(),
    first: z.array(z.object({ text, label: text.optional() })),
    notes: texts,
  }) satisfies z.ZodType<DataReport>,
  quote: z.object({
    estimate: z.object({ likely: Bill, worst: Bill }),
    budget: usd,
    warnings: texts,
  }) satisfies z.ZodType<Quote>,
  run: Summary,
  status: z.object({
    ...Summary.shape,
    progress: z.object({ done: count, of: count, unit: text }).optional(),
  }),
  runs: z.object({ runs: z.array(Summary), next }),
  report: z.object({
    ...Summary.shape,
    result: z
      .looseObject({ kind: z.enum(['rows', 'teach', 'answer', 'pick', 'experiment']) })
      .describe('As `--json` prints it.'),
    warnings: texts,
  }),
  events: z.object({ events: z.array(z.looseObject({ type: text })), next }),
  rows: z.object({ columns: texts, rows: z.array(z.record(text, z.unknown())), next }),
  nodes: z.object({ nodes: z.array(Node) }),
};
