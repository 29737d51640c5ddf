import { useMemo, useState } from 'preact/hooks';
import type { Quote } from '../../../lib/engine/estimate.ts';
import type { RunRequest } from '../../../lib/features/index.ts';
import { formatUsd } from '../../../lib/models/cost.ts';
import { counted } from '../../../lib/text/layout.ts';
import { api } from '../../api.ts';
import { Figures } from '../../parts/page.tsx';
import { Await, Failure, Notice } from '../../parts/states.tsx';
import { useAction, useLoad } from '../../use-load.ts';
import { useSettled } from './use-settled.ts';

function Costs({ estimate: { likely, worst }, budget }: Quote) {
  return (
    <>
      <div class="headline">
        <Figures
          of={[
            ['Likely', formatUsd(likely.usd)],
            ['Worst case', formatUsd(worst.usd)],
            ['Budget', formatUsd(budget)],
          ]}
        />
      </div>
      {likely.models.map(({ role, model, calls }) => (
        <p key={`${role} ${model}`} class="quiet small">
          About {counted(calls, 'call')} to the {role}, {model}.
        </p>
      ))}
      {likely.usd <= budget && <p class="quiet small">Whatever happens, the run stops at its budget.</p>}
    </>
  );
}

const CostLine = ({ estimate: { likely, worst }, budget }: Quote) => (
  <p class="quiet small">
    About {formatUsd(likely.usd)}, and at most {formatUsd(Math.min(worst.usd, budget))}.
  </p>
);

interface Props<Request> {
  request: Request;
  via: {
    estimate(request: Request): Promise<Quote>;
    start(request: Request, options: { idempotencyKey: string }): Promise<{ runId: string }>;
  };
  onStart(runId: string): void;
  /** The button's name, for a small run within another page. Its estimate is then one line. */
  action?: string;
}

/** Shows a request's estimate with its start button, so that no run starts before its cost is seen. */
export function EstimateVia<Request extends object>({ request, via, onStart, action }: Props<Request>) {
  const [settled, isCurrent] = useSettled(request);
  const quote = useLoad([settled], () => via.estimate(settled));
  const { busy, error, act } = useAction();
  const [starts, setStarts] = useState(0);
  // With one idempotency key, pressing Start again after a lost reply does not start a second run.
  const idempotencyKey = useMemo(
    () => crypto.getRandomValues(new Uint32Array(4)).join('-'),
    [settled, starts],
  );
  const start = () =>
    act(async () => {
      onStart((await via.start(request, { idempotencyKey })).runId);
      setStarts(starts + 1);
    });
  return (
    <>
      <Await of={quote} what="Estimating">
        {(given) => (
          <>
            {action ? <CostLine {...given} /> : <Costs {...given} />}
            {given.estimate.likely.usd > given.budget && (
              <Notice tone="warn">The budget would likely stop this run early.</Notice>
            )}
            {given.warnings.length > 0 && <Notice tone="warn">{given.warnings.join('\n')}</Notice>}
          </>
        )}
      </Await>
      {error !== undefined && <Failure error={error} />}
      <button
        type="button"
        class={action ? 'primary' : 'primary wide'}
        disabled={busy || !quote.data || !isCurrent}
        onClick={start}
      >
        {busy ? 'Starting…' : (action ?? 'Start')}
      </button>
    </>
  );
}

export const Estimate = (props: Omit<Props<RunRequest>, 'via'>) => <EstimateVia {...props} via={api} />;
