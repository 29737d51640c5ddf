import assert from 'node:assert/strict';
import { toNanos, toUsd } from '../../lib/models/cost.ts';
import { pass } from './clock.ts';

/** Ten EACH steps side by side, each over all the words of the input. */
export const WIDE_SCRIPT = [
  '(0)=SPLIT({(input)}, "words")',
  ...Array.from({ length: 10 }, (_, i) => `(${i + 1})=EACH({(0)}, "Look ${i} at {(item)}")`),
  `(11)=LLM("Join ${Array.from({ length: 10 }, (_, i) => `{(${i + 1})}[0]`).join(' ')}")`,
].join('\n');

export const words = (count) => ({ input: Array.from({ length: count }, (_, i) => `w${i}`).join(' ') });

async function exported({ api }, runId) {
  const count = { rows: 0, answered: 0 };
  for (let after = '0-0'; after !== undefined; ) {
    const page = await api('rows', runId, { after });
    count.rows += page.rows.length;
    count.answered += page.rows.filter((row) => row.error === undefined).length;
    after = page.next;
  }
  return count;
}

/**
 * What a user does with a run that is too big for its budget: watches it stop, resumes it with twice the budget,
 * cancels that halfway, and exports what there is. Every request goes once, so a throttle or a timeout throws.
 */
export async function stopResumeCancel(account, plan, { budget, concurrency }) {
  const { api, host, meter } = account;
  const runId = await account.start(plan, { budget, concurrency });
  async function watch(until) {
    for (; !until(await api('status', runId)); await pass(500)) await api('progress', runId);
  }
  async function ended(status) {
    await host.drain();
    const report = await api('get', runId);
    assert.equal(report.status, status, report.error?.message);
    assert.deepEqual([report.cost.calls, report.cost.usd], [meter.calls, toUsd(meter.nanos)]);
    assert.ok(meter.nanos <= toNanos(report.cost.budget), 'The budget was passed.');
    return report;
  }

  await watch(({ status }) => status !== 'running');
  const stopped = await ended('stopped');
  await api('resume', runId, { budget: 2 * budget });
  await watch(({ status, cost }) => status !== 'running' || cost.usd > 1.2 * budget);
  await api('get', runId);
  await api('cancel', runId);
  const cancelledAt = Date.now();
  const cancelled = await ended('cancelled');
  const lastCallMs = meter.lastAt - cancelledAt;
  const rows = cancelled.result.kind === 'rows' ? await exported(account, runId) : undefined;
  return { runId, stopped, cancelled, lastCallMs, exported: rows };
}
