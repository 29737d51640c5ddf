import type { Bill, Cost, ModelBill } from '../../engine/bill.ts';
import type { Estimate } from '../../engine/estimate.ts';
import { formatUsd } from '../../models/cost.ts';
import { counted, figure, paragraphs, table } from '../../text/layout.ts';

function savingsView({ role, model, cachedTokens = 0, cacheWriteTokens = 0, flexCalls }: ModelBill): string {
  const parts = [
    cachedTokens + cacheWriteTokens > 0 &&
      `${figure(cachedTokens)} tokens read from the prompt cache, and ${figure(cacheWriteTokens)} written to it`,
    flexCalls && `${counted(flexCalls, 'call')} at the flex tier`,
  ].filter(Boolean);
  return parts.length > 0 ? `  ${role} ${model}: ${parts.join('; ')}.\n` : '';
}

function billView(title: string, bill: Bill, unknown?: Cost['unknown']): string {
  const lines = bill.models.map(({ role, model, calls, inputTokens, outputTokens, usd }) => [
    `  ${role} ${model}`,
    ...[calls, inputTokens, outputTokens].map(figure),
    formatUsd(usd),
  ]);
  if (unknown?.calls)
    lines.push(['  bill unseen, at its worst', figure(unknown.calls), '', '', formatUsd(unknown.usd)]);
  if (lines.length !== 1) lines.push(['  total', figure(bill.calls), '', '', formatUsd(bill.usd)]);
  const { usd, transitions, invocations } = bill.aws;
  const aws = `  On AWS, add about ${formatUsd(usd)}: ${figure(transitions)} state transitions, ${counted(invocations, 'Lambda call')} and the store.`;
  return `${table([[title, 'Calls', 'Tokens in', 'Tokens out', 'Dollars'], ...lines])}\n${bill.models.map(savingsView).join('')}${aws}`;
}

export function costView(cost: Cost): string {
  const { budget, unknown, held } = cost;
  const bill = billView(`Cost (budget ${formatUsd(budget)})`, cost, unknown);
  if (!held) return bill;
  return `${bill}\n  Up to ${formatUsd(held.usd)} more is held for ${counted(held.calls, 'call')} at the Batch API, until the run collects them.`;
}

export function estimateView({ likely, worst }: Estimate, budget: number): string {
  const cap = formatUsd(budget);
  const verdict =
    likely.usd > budget
      ? `The ${cap} budget would likely stop this run early; --budget raises it.`
      : `Whatever happens, the run stops at its ${cap} budget.`;
  return paragraphs(
    billView('Likely', likely),
    billView('Worst case', worst),
    `${verdict} Nothing was called.`,
  );
}
