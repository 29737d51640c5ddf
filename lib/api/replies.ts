/** The schemas of the routes' replies, for the OpenAPI document. */

import { z } from 'zod';
import { RunSummary } from '../client/read.ts';
import { Bill } from '../engine/bill.ts';
import type { Quote } from '../engine/estimate.ts';
import { NodeReport } from '../features/script/stored-nodes.ts';
import type { DataReport } from '../files/report.ts';
import type { Upload } from '../files/uploads.ts';

const [text, count, usd] = [z.string(), z.number().int(), z.number()];
const texts = z.array(text);
const next = text.optional();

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
  run: RunSummary,
  status: z.object({
    ...RunSummary.shape,
    progress: z.object({ done: count, of: count, unit: text }).optional(),
  }),
  runs: z.object({ runs: z.array(RunSummary), next }),
  report: z.object({
    ...RunSummary.shape,
    result: z
      .looseObject({ kind: z.enum(['rows', 'teach', 'answer', 'pick', 'experiment']) })
      .describe('As `--json` prints it.'),
    warnings: texts,
  }),
  events: z.object({ events: z.array(z.looseObject({ type: text })), next }),
  rows: z.object({ columns: texts, rows: z.array(z.record(text, z.unknown())), next }),
  nodes: z.object({ nodes: z.array(NodeReport) }),
};
