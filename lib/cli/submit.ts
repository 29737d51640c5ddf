import type { Result, RunRequest } from '../features/index.ts';
import { connected } from './connection.ts';
import { follow } from './follow.ts';
import type { ModelFlags } from './options.ts';
import type { Outcome } from './outcome.ts';
import { checkWorkbook, filesOfNewRun } from './outputs.ts';
import { say } from './terminal.ts';
import { estimateView } from './views/cost.ts';

interface Files {
  reads: (string | undefined)[];
  writes: (string | undefined)[];
  /** Where an experiment's baseline is to be saved. */
  baseline?: string;
  /** The kind of result that is written. */
  result: Result['kind'];
}

/** Prices a request, or runs it to its end and writes its result. */
export async function submit(work: RunRequest, flags: ModelFlags, files: Files): Promise<Outcome> {
  const { teacher, student, budget, price: prices, concurrency, cache, flex } = flags;
  const request = { ...work, teacher, student, budget, prices, concurrency, cache, flex };
  const outputs = files.writes.filter((path) => path !== undefined);
  const checked = await filesOfNewRun(files.result, outputs, files.reads);
  if (files.baseline !== undefined) {
    const { outputs } = await filesOfNewRun(
      files.result,
      [files.baseline],
      [...files.reads, ...files.writes],
    );
    checked.outputs.push(...outputs.map((output) => ({ ...output, holds: 'baseline' as const })));
  }
  if (files.result === 'rows') await checkWorkbook(work, outputs);
  return connected(flags, async (client) => {
    if (flags.dryRun) {
      const quote = await client.estimate(request);
      for (const warning of quote.warnings) say(`warning: ${warning}`);
      return { json: { dryRun: true, ...quote }, text: estimateView(quote.estimate, quote.budget) };
    }
    return follow(client, await client.start(request), checked);
  });
}
