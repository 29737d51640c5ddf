import type { RunSummary } from '../../client/read.ts';
import { followEvents } from '../../engine/events.ts';
import { outcomeText } from '../../engine/outcome.ts';
import type { ResumeRequest } from '../../engine/requests.ts';
import { InputError } from '../../errors.ts';
import { formatUsd } from '../../models/cost.ts';
import { figure, paragraphs, table } from '../../text/layout.ts';
import { connected } from '../connection.ts';
import { follow } from '../follow.ts';
import type { GlobalFlags } from '../options.ts';
import type { Outcome } from '../outcome.ts';
import { filesOfRun, openRecords } from '../outputs.ts';
import { checkReplaceable, saveResult } from '../save-result.ts';
import { nodesText } from '../views/answer.ts';
import { Narrator } from '../views/events.ts';
import { endingOf, reportText, viewOf } from '../views/index.ts';

export const list = (flags: GlobalFlags & { limit: number; after?: string }): Promise<Outcome> =>
  connected(flags, async (client) => {
    const runs: RunSummary[] = [];
    let { after } = flags;
    do {
      const page = await client.list({ limit: Math.min(100, flags.limit - runs.length), after });
      runs.push(...page.runs);
      after = page.next;
    } while (after !== undefined && runs.length < flags.limit);
    const rows = runs.map(({ runId, command, cost, ...run }) => [
      runId,
      command,
      outcomeText(run),
      figure(cost.calls),
      formatUsd(cost.usd),
    ]);
    const none = flags.after === undefined ? 'No runs yet.' : 'No older runs.';
    const text = paragraphs(
      runs.length > 0 ? table([['Run', 'Command', 'Status', 'Calls', 'Cost'], ...rows], 3) : none,
      after && `There are older runs: thinksteps runs list --after ${after}`,
    );
    return { json: { runs, next: after }, text };
  });

export const show = (runId: string, flags: GlobalFlags): Promise<Outcome> =>
  connected(flags, async (client) => {
    const report = await client.get(runId);
    const { command, createdAt, result } = report;
    const all = await followEvents((after) => client.events(runId, { after }))();
    const events = all.filter(({ type }) => !['rows', 'batch', 'progress'].includes(type));
    const nodes = viewOf(result.kind).showsNodes ? (await client.nodes(runId)).nodes : undefined;
    const narrator = new Narrator({ everyRound: true });
    const text = paragraphs(
      `Run ${runId}: ${command}, ${outcomeText(report)}, started ${createdAt}`,
      events
        .flatMap((event) => narrator.describe(event) ?? [])
        .join('\n')
        .trim(),
      nodes && nodesText(nodes),
      reportText(report).trimStart(),
      endingOf(report),
    );
    return { json: { ...report, nodes, events }, text };
  });

export const resume = (
  runId: string,
  flags: GlobalFlags & ResumeRequest & { out?: string[] },
): Promise<Outcome> =>
  connected(flags, async (client) => {
    const { budget, failed, concurrency } = flags;
    const { result } = await client.get(runId);
    const files = await filesOfRun(runId, result.kind, flags.out);
    return follow(client, await client.resume(runId, { budget, failed, concurrency }), files);
  });

export const cancel = (runId: string, flags: GlobalFlags): Promise<Outcome> =>
  connected(flags, async (client) => {
    const { status } = await client.cancel(runId);
    const text =
      status === 'cancelled' ? `Run ${runId} is cancelled.` : `Run ${runId} had already ${status}.`;
    const report = await client.get(runId);
    // Batches at the provider may run on, and the warnings say so.
    const warnings = report.cost.held ? report.warnings.map((warning) => `warning: ${warning}`) : [];
    return { json: report, text, complaint: warnings.join('\n') };
  });

export const exportRun = (runId: string, flags: GlobalFlags & { out: string }): Promise<Outcome> =>
  connected(flags, async (client) => {
    const report = await client.get(runId);
    const files = await filesOfRun(runId, report.result.kind, [flags.out]);
    await checkReplaceable(report, files);
    const { saved, failure } = await saveResult(client, report, files);
    if (failure) {
      const { message, exitCode } = failure;
      return {
        json: { error: { code: 'write_failed', message } },
        text: '',
        complaint: `error: ${message}`,
        exitCode,
      };
    }
    const out = saved[0]?.path;
    if (out === undefined) {
      throw new InputError(
        'nothing_to_export',
        `Run ${runId} (${report.status}) has no result yet. Resume it first.`,
      );
    }
    return { json: { ...report, out, saved }, text: `Wrote ${out}.` };
  });

export const remove = (runId: string, flags: GlobalFlags): Promise<Outcome> =>
  connected(flags, async (client) => {
    await client.delete(runId);
    await openRecords().forgetRun(runId);
    return { json: { runId, deleted: true }, text: `Run ${runId} is deleted.` };
  });
