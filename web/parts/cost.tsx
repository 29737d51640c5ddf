import type { RunSummary } from '../../lib/client/read.ts';
import type { Bill, Cost } from '../../lib/engine/bill.ts';
import { formatUsd } from '../../lib/models/cost.ts';
import { counted, figure } from '../../lib/text/layout.ts';
import { api } from '../api.ts';
import { useLoad } from '../use-load.ts';
import { Bar } from './marks.tsx';
import { Table } from './table.tsx';

export const Spending = ({ cost: { usd, budget } }: { cost: Cost }) => (
  <span class="gauge">
    <span>
      {formatUsd(usd)} <span class="quiet">of {formatUsd(budget)}</span>
    </span>
    <Bar share={usd / budget} tone={usd > 0.8 * budget ? 'warn' : 'plain'} />
  </span>
);

export function RunProgress({ run: { runId, status, cost } }: { run: RunSummary }) {
  const live = status === 'running';
  const { data, error } = useLoad([runId], () => api.progress(runId), live);
  if (!data) return <span class="quiet">{error ? 'unknown' : live ? 'starting' : '-'}</span>;
  const { done, of, unit, stage } = data;
  // A cell or a round can take minutes, and meanwhile only its stage or the calls show that it moves.
  const meanwhile = stage
    ? `${stage.name}: ${figure(stage.done)} of ${figure(stage.of)}`
    : cost.calls > 0 && (done === 0 || unit !== 'rows') && `${counted(cost.calls, 'call')} so far`;
  if (of === 0) return <span class="quiet">{live ? meanwhile || 'starting' : '-'}</span>;
  return (
    <span class="gauge">
      <span>
        {figure(done)}{' '}
        <span class="quiet">
          of {figure(of)} {unit}
        </span>
      </span>
      <Bar share={done / of} tone={live ? 'busy' : 'plain'} />
      {live && meanwhile && <small>{meanwhile}</small>}
    </span>
  );
}

export function BillTable({ bill }: { bill: Bill & Partial<Cost> }) {
  const rows = bill.models.map(({ role, model, calls, inputTokens, outputTokens, usd }) => [
    `${model} (${role})`,
    ...[calls, inputTokens, outputTokens].map(figure),
    formatUsd(usd),
  ]);
  if (bill.unknown?.calls)
    rows.push([
      'Bill unseen, at its worst',
      figure(bill.unknown.calls),
      '-',
      '-',
      formatUsd(bill.unknown.usd),
    ]);
  return (
    <>
      {rows.length > 0 && <Table head={['Model', 'Calls', 'Tokens in', 'Tokens out', 'Cost']} rows={rows} />}
      <p class="quiet small">
        {rows.length === 0 && 'No model call has been paid for. '}
        On AWS, add about {formatUsd(bill.aws.usd)} for the workflow and the store.
      </p>
    </>
  );
}
