import type { RequestSettings } from '../../../lib/engine/requests.ts';
import type { RunRequest } from '../../../lib/features/index.ts';
import type { Json } from '../../../lib/json.ts';
import type { StepsFile } from '../../../lib/procedures/procedure.ts';
import { api } from '../../api.ts';
import { Quoted, Section } from '../../parts/page.tsx';
import { Await } from '../../parts/states.tsx';
import { useDraft } from '../../use-draft.ts';
import { useLoad } from '../../use-load.ts';
import { Estimate } from '../new-run/estimate.tsx';
import { text, type Values } from '../new-run/field.ts';
import { Input } from '../new-run/input.tsx';
import { asStepsFile } from './procedure.ts';
import { SideRun, type Started } from './side-run.tsx';

function printed(answer: Json | undefined): string {
  if (answer === null || answer === undefined) return '(no readable answer)';
  if (Array.isArray(answer)) return answer.join('; ') || '(no tags)';
  if (typeof answer !== 'object') return `${answer}`;
  return Object.entries(answer)
    .map(([name, value]) => `${name}: ${typeof value === 'string' ? value : JSON.stringify(value)}`)
    .join('\n');
}

function Answer({ runId, threshold }: { runId: string; threshold?: number }) {
  const page = useLoad([runId], () => api.rows(runId));
  return (
    <Await of={page} what="Loading the answer">
      {({ columns, rows: [row = {}] }) => (
        <>
          <Quoted name="Answer" text={printed(row.prediction)} />
          {typeof row.confidence === 'number' && threshold !== undefined && (
            <p class="small">
              Confidence {row.confidence.toPrecision(4)}:{' '}
              {row.confidence < threshold ? 'under the threshold, so unsure.' : 'sure enough to keep.'}
            </p>
          )}
          {columns.includes('reasoning') && <Quoted name="Reasoning" text={`${row.reasoning ?? ''}`} />}
        </>
      )}
    </Await>
  );
}

/** One typed text is a run of one row, so it has a budget, and its reply is stored like any other. */
export function TryText({
  runId,
  procedure,
  models,
}: {
  runId: string;
  procedure: StepsFile;
  models: RequestSettings;
}) {
  const [{ typed, started }, update] = useDraft<{ typed: Values; started?: Started }>(`try ${runId}`, {
    typed: {},
  });
  const { inputColumns = [], steps, atOnce, threshold } = procedure;
  const columns = inputColumns.length > 1 ? inputColumns : ['text'];
  const row = Object.fromEntries(columns.map((column, i) => [column, typed[i] ?? '']));
  const request: RunRequest = {
    command: 'classify',
    data: { rows: [row], textColumns: columns },
    steps: asStepsFile(procedure),
    reasoning: steps !== '' && !atOnce,
    confidence: threshold !== undefined,
    ...models,
  };
  const asked = JSON.stringify([row, steps, atOnce]);
  return (
    <Section title="Try one text">
      <div class="fields">
        {columns.map((column, i) => (
          <Input
            key={column}
            field={{ name: column, label: columns.length > 1 ? column : 'Text', kind: 'lines' }}
            value={typed[i]}
            set={(value) => update((last) => ({ ...last, typed: { ...last.typed, [i]: value } }))}
          />
        ))}
      </div>
      {Object.values(row).some(text) && (
        <Estimate
          request={request}
          action="Try it"
          onStart={(id) => update((last) => ({ ...last, started: { runId: id, asked } }))}
        />
      )}
      {started && (
        <SideRun started={started} asked={asked}>
          {(run) => <Answer runId={run.runId} threshold={threshold?.confidence} />}
        </SideRun>
      )}
    </Section>
  );
}
