import type { RunSummary } from '../../../lib/client/read.ts';
import type { TeachResult } from '../../../lib/features/teach/result.ts';
import { Section } from '../../parts/page.tsx';
import { Empty, Notice } from '../../parts/states.tsx';
import { Table } from '../../parts/table.tsx';
import { BeforeAndAfter } from './before-after.tsx';
import { Contenders } from './contenders.tsx';
import { Rounds } from './events.tsx';
import { TaughtScript, TaughtSteps } from './taught.tsx';
import { Threshold } from './threshold.tsx';

interface Props {
  run: RunSummary;
  result: TeachResult;
}

function Taught({ run, result }: Props) {
  if (result.steps === null) return <Empty title="Nothing has been taught yet" />;
  return result.subject === 'script' ? (
    <TaughtScript run={run} result={result} />
  ) : (
    <TaughtSteps run={run} result={result} />
  );
}

export function TeachView({ run, result }: Props) {
  const { subject, validation, threshold, possibleLabelErrors, test } = result;
  const final = run.status === 'succeeded';
  return (
    <>
      {validation && final && (
        <Notice tone={validation.verdict === 'helped' ? 'good' : 'warn'}>{validation.message}</Notice>
      )}
      <Taught run={run} result={result} />
      {validation && (
        <Contenders
          proof={validation}
          measure={validation.metric ?? (subject === 'steps' ? 'macro-f1' : 'exact-match')}
          final={final}
        />
      )}
      {validation?.target && <Threshold target={validation.target} confidence={threshold?.confidence} />}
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
