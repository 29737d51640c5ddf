import type { RunSummary } from '../../lib/client/read.ts';
import type { AnsweredRow, AnswersQuery } from '../../lib/engine/inspect-answers.ts';
import type { Measure } from '../../lib/stats/measures.ts';
import { figure, oneLine } from '../../lib/text/layout.ts';
import { useAddress } from '../address.ts';
import { api } from '../api.ts';
import { useLoad } from '../use-load.ts';
import { Judged } from './marks.tsx';
import { Revealed, Section, Tabs } from './page.tsx';
import { Await, Empty } from './states.tsx';
import { Table } from './table.tsx';
import { AnswerText, LongText } from './text.tsx';

export const NO_FILTER = { label: null, prediction: null, only: null, after: null };

export function Pager({ next, name = 'after' }: { next?: string; name?: string }) {
  const { query, hrefWith } = useAddress();
  return (
    (next || query[name]) && (
      <div class="actions pager">
        {query[name] && (
          <a class="button" href={hrefWith({ [name]: null })}>
            First page
          </a>
        )}
        {next && (
          <a class="button" href={hrefWith({ [name]: next })}>
            Next page
          </a>
        )}
      </div>
    )
  );
}

function RowText({ row }: { row: AnsweredRow }) {
  return (
    <>
      <LongText text={row.text} />
      {row.error && <div class="text small bad">{row.error}</div>}
      {row.warning && <div class="text small warn">{row.warning}</div>}
      {row.reasoning && (
        <details class="small">
          <summary>Reasoning</summary>
          <div class="text">{row.reasoning}</div>
        </details>
      )}
    </>
  );
}

function AnswerTable({ rows, traced, measure }: { rows: AnsweredRow[]; traced: boolean; measure?: Measure }) {
  const { hrefWith } = useAddress();
  const labelled = rows.some(({ label }) => label !== undefined);
  const repeated = rows.some(({ repeat }) => repeat);
  const head = [
    'Text',
    labelled && 'Label',
    traced ? 'Output' : 'Prediction',
    repeated && 'Repeat',
    traced && 'Graph',
  ];
  const cellsOf = (row: AnsweredRow) => [
    <RowText key={row.id} row={row} />,
    row.label !== undefined && <AnswerText key="label" answer={row.label} measure={measure} />,
    <Judged key="answer" answer={row.prediction} right={row.right} partly={row.partly} measure={measure} />,
    row.repeat,
    <a key="graph" href={hrefWith({ row: row.id })}>
      Nodes
    </a>,
  ];
  return (
    <Table
      head={head.filter((name) => name !== false)}
      rows={rows.map((row) => cellsOf(row).filter((_, column) => head[column]))}
      words={head.length}
      cards
      prose
    />
  );
}

interface AnswersProps {
  run: RunSummary;
  cell?: string;
  labelled: boolean;
  /** Whether each row links to its script's graph. */
  traced?: boolean;
  /** Of the result that the rows belong to. */
  of?: { failed: number; warned?: number };
}

/** A page of rows, filtered as the address says. */
export function Answers({ run, cell, labelled, traced = false, of }: AnswersProps) {
  const { query, hrefWith } = useAddress();
  const { label, prediction, after } = query;
  const only = (['wrong', 'unanswered', 'failed', 'warned'] as const).find((name) => name === query.only);
  const asked: AnswersQuery = { cell, label, prediction, only, after, limit: 25 };
  const load = async () => {
    let page = await api.answers(run.runId, asked);
    while (page.rows.length === 0 && page.next)
      page = await api.answers(run.runId, { ...asked, after: page.next });
    return page;
  };
  const page = useLoad([run.runId, asked], load, run.status === 'running');
  const tab = (name: string, value?: string) => ({
    name,
    href: hrefWith({ ...NO_FILTER, only: value }),
    on: label === undefined && only === value,
  });
  const tabs = [tab('All'), ...(labelled ? [tab('Wrong', 'wrong')] : []), tab('No answer', 'unanswered')];
  const { failed = 0, warned = 0 } = of ?? {};
  if (failed > 0 || only === 'failed') tabs.push(tab(`Failed (${figure(failed)})`, 'failed'));
  if (warned > 0 || only === 'warned') tabs.push(tab(`With a warning (${figure(warned)})`, 'warned'));
  if (label !== undefined)
    tabs.push({
      name: `${oneLine(label, 80)} as ${oneLine(prediction ?? 'no class', 80)}`,
      href: hrefWith({}),
      on: true,
    });
  return (
    <Revealed when={`${label} ${prediction} ${only}`} area="answers">
      <Section title="Rows" aside={<Tabs name="Which rows" tabs={tabs} />}>
        <Await of={page} what="Loading the rows">
          {({ rows, measure, next }) => (
            <>
              {rows.length === 0 ? (
                <Empty title={only || label ? 'No rows match' : 'No rows are done yet'} />
              ) : (
                <AnswerTable rows={rows} traced={traced} measure={measure} />
              )}
              <Pager next={next} />
            </>
          )}
        </Await>
      </Section>
    </Revealed>
  );
}
