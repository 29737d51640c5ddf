import type { RunReport, RunSummary } from '../../../lib/client/read.ts';
import { costChart, pointsOf, scoreChart } from '../../../lib/features/experiment/report/charts.ts';
import { experimentReport } from '../../../lib/features/experiment/report/of-run.ts';
import { hasOverview, overviewOf } from '../../../lib/features/experiment/report/overview.ts';
import {
  cellTable,
  comparisonTable,
  type Section as Dataset,
  notesOf,
  roundsTable,
  sectionsOf,
} from '../../../lib/features/experiment/report/tables.ts';
import type { ExperimentResult } from '../../../lib/features/experiment/result.ts';
import type { CellResult } from '../../../lib/stats/analysis-cell.ts';
import { score } from '../../../lib/text/format.ts';
import { useAddress } from '../../address.ts';
import { Answers, NO_FILTER } from '../../parts/answers.tsx';
import { ClassDetail } from '../../parts/confusion.tsx';
import { Chart } from '../../parts/marks.tsx';
import { Revealed, Section, Tabs } from '../../parts/page.tsx';
import { Empty } from '../../parts/states.tsx';
import { Table } from '../../parts/table.tsx';
import { Breakable } from '../../parts/text.tsx';
import { Flips, GateView } from './flips.tsx';

function Charts({ dataset }: { dataset: Dataset }) {
  const points = pointsOf(dataset);
  if (points.length === 0) return <Empty title="No cell has a score yet" />;
  return (
    <div class="columns">
      <Section title="Scores" aside="With 95% intervals">
        <Chart svg={scoreChart(points)} />
      </Section>
      {points.some(({ cost }) => cost > 0) && (
        <Section title="Score against cost">
          <Chart svg={costChart(points)} />
        </Section>
      )}
    </div>
  );
}

function CellView({ run, dataset, cell }: { run: RunSummary; dataset: Dataset; cell: CellResult }) {
  const { title } = dataset;
  const rounds = roundsTable(cell);
  const pairs = dataset.comparisons.filter(({ from, to }) => from.id === cell.id || to.id === cell.id);
  const repeats =
    cell.repeatScores.length > 1 && `The repeats scored ${cell.repeatScores.map(score).join(', ')}.`;
  return (
    <Revealed when={cell.id} area="detail">
      <Section title={`Cell: ${title(cell)}`} aside={repeats}>
        {pairs.length > 0 && <Table {...comparisonTable(dataset, pairs)} />}
        {pairs.map((pair) => {
          const [from, to] = [title(pair.from), title(pair.to)];
          return (
            <Flips
              key={`${to} ${from} ${pair.better} ${pair.worse}`}
              title={`${to} against ${from}`}
              sides={[from, to]}
              of={pair}
              source={{ runId: run.runId, cell: pair.to.id, against: pair.from.id }}
              measure={cell.measure}
            />
          );
        })}
        {rounds && <Table {...rounds} tall />}
      </Section>
      <ClassDetail {...cell} metric={cell.measure} />
      <Answers run={run} cell={cell.id} of={cell} labelled />
    </Revealed>
  );
}

export function ExperimentView({ run, result }: { run: RunReport; result: ExperimentResult }) {
  const { query, hrefWith } = useAddress();
  const report = experimentReport({ ...run, result });
  const overview = hasOverview(result.cells) && overviewOf(result.cells);
  const datasets = sectionsOf(report);
  const dataset = datasets.find(({ cells }) => cells.some(({ id }) => id === query.cell)) ?? datasets[0];
  const cell = dataset?.cells.find(({ id }) => id === query.cell) ?? dataset?.cells[0];
  if (!dataset || !cell) return <Empty title="This experiment has no cells" />;
  const hrefOf = (id: string | undefined) => hrefWith({ ...NO_FILTER, cell: id });
  const table = cellTable(dataset);
  const rows = table.rows.map(([name = '', ...figures], i) => [
    <a key="cell" href={hrefOf(dataset.cells[i]?.id)} aria-current={dataset.cells[i] === cell}>
      <Breakable text={name} />
    </a>,
    ...figures,
  ]);
  return (
    <>
      {result.gate && <GateView runId={run.runId} gate={result.gate} />}
      {overview && (
        <Section title="All data sets" aside={overview.caption}>
          <Table {...overview.table} />
        </Section>
      )}
      {datasets.length > 1 && (
        <Tabs
          name="Data sets"
          tabs={datasets.map((each) => ({
            name: each.dataset,
            href: hrefOf(each.cells[0]?.id),
            on: each === dataset,
          }))}
        />
      )}
      <Section title={`Data set: ${dataset.dataset}`} aside={dataset.summary}>
        <Table {...table} rows={rows} />
      </Section>
      <p class="text quiet small">{notesOf({ ...report, notes: [] }).join('\n')}</p>
      <Charts dataset={dataset} />
      <CellView run={run} dataset={dataset} cell={cell} />
    </>
  );
}
