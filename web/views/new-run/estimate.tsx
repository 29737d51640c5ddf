import { useEffect, useMemo, useState } from 'preact/hooks';
import type { RunRequest } from '../../../lib/features/index.ts';
import { formatUsd } from '../../../lib/models/cost.ts';
import { counted } from '../../../lib/text/layout.ts';
import { runPath, useAddress } from '../../address.ts';
import { api } from '../../api.ts';
import { Figures } from '../../parts/page.tsx';
import { Await, Failure, Notice } from '../../parts/states.tsx';
import { useAction, useLoad } from '../../use-load.ts';

const TYPING_MS = 300;

/** Shows a request's estimate with its start button, so that no run starts before its cost is seen. */
export function Estimate({ request }: { request: RunRequest }) {
  const { go } = useAddress();
  const asked = JSON.stringify(request);
  const [settled, setSettled] = useState(request);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(request), TYPING_MS);
    return () => clearTimeout(timer);
  }, [asked]);
  const quote = useLoad([settled], () => api.estimate(settled));
  const { busy, error, act } = useAction();
  // With one idempotency key, pressing Start again after a lost reply does not start a second run.
  const idempotencyKey = useMemo(() => crypto.getRandomValues(new Uint32Array(4)).join('-'), [asked]);
  const start = () => act(async () => go(runPath((await api.start(request, { idempotencyKey })).runId)));
  return (
    <>
      <Await of={quote} what="Estimating">
        {({ estimate: { likely, worst }, budget, warnings }) => (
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
            {likely.usd > budget ? (
              <Notice tone="warn">The budget would likely stop this run early.</Notice>
            ) : (
              <p class="quiet small">Whatever happens, the run stops at its budget.</p>
            )}
            {warnings.length > 0 && <Notice tone="warn">{warnings.join('\n')}</Notice>}
          </>
        )}
      </Await>
      {error !== undefined && <Failure error={error} />}
      <button
        type="button"
        class="primary wide"
        disabled={busy || !quote.data || asked !== JSON.stringify(settled)}
        onClick={start}
      >
        {busy ? 'Starting…' : 'Start'}
      </button>
    </>
  );
}
