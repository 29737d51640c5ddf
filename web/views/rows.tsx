import type { RunReport } from '../../lib/client/read.ts';
import type { RowsResult } from '../../lib/engine/rows-result.ts';
import { headlineOf } from '../../lib/stats/measures.ts';
import { figure } from '../../lib/text/layout.ts';
import { useAddress } from '../address.ts';
import { Answers } from '../parts/answers.tsx';
import { ClassDetail } from '../parts/confusion.tsx';
import { Figures } from '../parts/page.tsx';
import { EditAndRun, ScriptView } from './script/script.tsx';

export function RowsView({ run, result }: { run: RunReport; result: RowsResult }) {
  const { row } = useAddress().query;
  if (row) return <ScriptView run={run} />;
  const { rows, pending, failed, unreadable, warned, accuracy } = result;
  const labelled = accuracy !== undefined;
  return (
    <>
      <div class="headline">
        <Figures
          of={[
            ['Rows done', figure(rows - pending)],
            ['With a label, and scored', result.labelled !== undefined && figure(result.labelled)],
            ...headlineOf(result),
            ['Failed', failed && figure(failed)],
            ['No readable answer', unreadable && figure(unreadable)],
            ['With a warning', warned && figure(warned)],
          ]}
        />
      </div>
      {run.command === 'script run' && (
        <p>
          <EditAndRun runId={run.runId} />
        </p>
      )}
      <ClassDetail {...result} />
      <Answers run={run} of={result} labelled={labelled} traced={run.command === 'script run'} />
    </>
  );
}
