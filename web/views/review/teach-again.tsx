import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Review, TeachAgainRequest } from '../../../lib/features/review/schemas.ts';
import { counted } from '../../../lib/text/layout.ts';
import { api } from '../../api.ts';
import { Section } from '../../parts/page.tsx';
import { EstimateVia } from '../new-run/estimate.tsx';
import { firstFault, type Values } from '../new-run/field.ts';
import { Input } from '../new-run/input.tsx';
import { SETTINGS, settingsFrom } from '../new-run/settings.ts';
import { KeyButton } from './keys.tsx';
import { OldAgainstNew } from './old-against-new.tsx';

interface Props {
  runId: string;
  review: Review;
  reviewed: number;
}

/** Shows the cost first, as every start does. */
function Confirm({ runId, reviewed, onClose }: Omit<Props, 'review'> & { onClose(started?: string): void }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const [values, setValues] = useState<Values>({});
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const fault = firstFault(SETTINGS, values);
  const via = {
    estimate: (request: TeachAgainRequest) => api.estimateTeachAgain(runId, request),
    start: (request: TeachAgainRequest, options: { idempotencyKey: string }) =>
      api.teachAgain(runId, request, options),
  };
  return (
    <dialog ref={dialog} class="card teach-again" aria-labelledby="teach-again" onClose={() => onClose()}>
      <h2 id="teach-again" tabIndex={-1} autofocus>
        Teach from {counted(reviewed, 'reviewed row')}
      </h2>
      {fault ? (
        <p class="quiet">{fault}</p>
      ) : (
        <EstimateVia request={settingsFrom(values)} via={via} onStart={onClose} />
      )}
      <details>
        <summary>Budget and models</summary>
        <div class="fields">
          <small>The models are this run's, unless you name others.</small>
          {SETTINGS.map((field) => (
            <Input
              key={field.name}
              field={field}
              value={values[field.name]}
              set={(value) => setValues((last) => ({ ...last, [field.name]: value }))}
            />
          ))}
        </div>
      </details>
      <button type="button" class="wide" onClick={() => dialog.current?.close()}>
        Not now
      </button>
    </dialog>
  );
}

export function TeachAgain({ runId, review, reviewed }: Props) {
  const [asking, setAsking] = useState(false);
  const [teaching, setTeaching] = useState(review.teaching);
  const outcome = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (teaching !== review.teaching) outcome.current?.focus();
  }, [teaching]);
  const button = (
    <KeyButton shortcut="T" disabled={reviewed === 0} onPress={() => setAsking(true)}>
      Teach again
    </KeyButton>
  );
  return (
    <Section title="Old against new" aside={button}>
      <div ref={outcome} class="outcome" tabIndex={-1}>
        {teaching ? (
          <OldAgainstNew runId={teaching} old={review.procedure} />
        ) : (
          <p class="quiet">Teach the student from your answers, and see here whether it got better.</p>
        )}
      </div>
      {asking && (
        <Confirm
          runId={runId}
          reviewed={reviewed}
          onClose={(started) => {
            setAsking(false);
            if (started) setTeaching(started);
          }}
        />
      )}
    </Section>
  );
}
