import type { RunSummary } from '../../../lib/client/read.ts';
import { scoreChart } from '../../../lib/features/experiment/report/charts.ts';
import type { Proof } from '../../../lib/features/teach/loop/proof.ts';
import type { TeachResult } from '../../../lib/features/teach/result.ts';
import { formatUsd } from '../../../lib/models/cost.ts';
import { formatSteps } from '../../../lib/procedures/format.ts';
import { MEASURES } from '../../../lib/stats/measures.ts';
import { counted } from '../../../lib/text/layout.ts';
import { searchOf } from '../../address.ts';
import { Chart, save } from '../../parts/marks.tsx';
import { Scroll, Section } from '../../parts/page.tsx';
import { Empty, Notice } from '../../parts/states.tsx';
import { Table } from '../../parts/table.tsx';
import { BeforeAndAfter } from './before-after.tsx';
import { Rounds } from './events.tsx';

interface Props {
  run: RunSummary;
  result: TeachResult;
}

function Taught({ run, result }: Props) {
  const { steps, examples } = result;
  const none = examples ? 'No steps: the examples alone' : 'No steps: the plain prompt did best';
  const isScript = result.subject === 'script';
  const download = () => {
    if (result.subject === 'script') return save('script.lwt', `${steps}\n`);
    save('steps.json', formatSteps({ ...result, steps: steps ?? '' }));
  };
  const actions = steps !== null && (
    <>
      <button type="button" onClick={download}>
        Download
      </button>
      <a
        class="button"
        href={`/new${searchOf({ command: isScript ? 'script run' : 'classify', from: run.runId })}`}
      >
        {isScript ? 'Run it' : 'Classify a file'}
      </a>
    </>
  );
  return (
    <Section title={isScript ? 'Taught script' : 'Taught steps'} aside={actions}>
      {steps ? (
        <Scroll look={isScript ? 'card text steps code' : 'card text steps'}>{steps}</Scroll>
      ) : (
        <Empty title={steps === null ? 'Nothing has been taught yet' : none} />
      )}
      {examples && (
        <p class="quiet small">
          {examples.show} of {counted(examples.rows.length, 'training row')} are shown before each text. The
          download holds them all.
        </p>
      )}
    </Section>
  );
}

function Validation({ proof, measure, final }: { proof: Proof; measure: string; final: boolean }) {
  const { rows, contenders, best, verdict, message, target } = proof;
  const points = contenders.flatMap(({ name, score, interval, rows: done }) => {
    const note = name === best ? (final ? 'kept' : 'best so far') : done < rows && counted(done, 'row');
    const label = note ? `${name} (${note})` : name;
    return score === null || !interval ? [] : { label, group: `${name === best}`, score, interval, cost: 0 };
  });
  const costs = contenders.flatMap(({ name, usdPerThousandRows: usd }) =>
    usd ? `${name} ${formatUsd(usd)}` : [],
  );
  const dropped = contenders.filter(({ score }) => score === null).map(({ name }) => name);
  return (
    <Section
      title="Validation"
      aside={rows > 0 && `${measure} on ${counted(rows, 'row')}, with 95% intervals`}
    >
      {points.length > 0 && <Chart svg={scoreChart(points)} />}
      {costs.length > 0 && <p class="quiet small">Per 1,000 rows: {costs.join('; ')}.</p>}
      {rows > 0 && dropped.length > 0 && (
        <p class="quiet small">Dropped while losing: {dropped.join('; ')}.</p>
      )}
      {final && <Notice tone={verdict === 'helped' ? 'good' : 'warn'}>{message}</Notice>}
      {target && <Notice tone={target.met ? 'good' : 'warn'}>{target.message}</Notice>}
    </Section>
  );
}

export function TeachView({ run, result }: Props) {
  const { subject, validation, possibleLabelErrors, test } = result;
  return (
    <>
      <div class="columns">
        <Taught run={run} result={result} />
        {validation && (
          <Validation
            proof={validation}
            measure={MEASURES[validation.metric ?? (subject === 'steps' ? 'macro-f1' : 'exact-match')]}
            final={run.status === 'succeeded'}
          />
        )}
      </div>
      {possibleLabelErrors.length > 0 && (
        <Section
          title="Possible label errors"
          aside="No revision fixed these, and the teacher disagrees with the label."
        >
          <Table
            head={['Text', 'Label', 'The teacher says']}
            rows={possibleLabelErrors.map(({ text, label, teacher }) => [text, label, teacher])}
            words={3}
            cards
            prose
          />
        </Section>
      )}
      <Rounds run={run} result={result} />
      {test && <BeforeAndAfter run={run} {...test} />}
    </>
  );
}
