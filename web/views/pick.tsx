import type { RunSummary } from '../../lib/client/read.ts';
import type { RowsPage } from '../../lib/engine/export.ts';
import type { PickResult } from '../../lib/features/pick/result.ts';
import { cellText } from '../../lib/files/row.ts';
import type { Json } from '../../lib/json.ts';
import { figure, oneLine, percent } from '../../lib/text/layout.ts';
import { useAddress } from '../address.ts';
import { api } from '../api.ts';
import { Pager } from '../parts/answers.tsx';
import { Figures, Section } from '../parts/page.tsx';
import { Await, Empty } from '../parts/states.tsx';
import { Table } from '../parts/table.tsx';
import { Breakable, LongText } from '../parts/text.tsx';
import { useLoad } from '../use-load.ts';
import { answerText } from './review/answer.tsx';

type Row = RowsPage['rows'][number];

/** The columns that a pick adds to the file's. */
const ADDED = {
  label: 'Label',
  labelled_by: 'Labelled by',
  student_guess: "Student's guess",
  agreement: 'Agreement',
};

function shown(column: string, value: Json | undefined): string {
  if (value === null) return '';
  return column === 'agreement' ? percent(Number(value)) : answerText(value);
}

/** The file's column with the most to read is the text. Its others share a line, however many they are. */
function PickedRows({ columns, rows }: RowsPage) {
  const size = (name: string) => rows.reduce((sum, row) => sum + cellText(row[name]).length, 0);
  const own = columns.filter((name) => !Object.hasOwn(ADDED, name));
  const [text = ''] = own.toSorted((a, b) => size(b) - size(a));
  const others = (row: Row) =>
    own.flatMap((name) => (name === text ? [] : `${name}: ${oneLine(cellText(row[name]), 60)}`));
  const labelled = rows.some(({ labelled_by }) => labelled_by);
  const added = Object.entries(ADDED).filter(([name]) => labelled || !name.startsWith('label'));
  return (
    <Table
      head={['Text', ...added.map(([, head]) => head)]}
      words={added.length}
      cards
      prose
      rows={rows.map((row) => [
        <>
          <LongText text={cellText(row[text])} />
          <div class="text quiet small">{oneLine(others(row).join(' · '), 300)}</div>
        </>,
        ...added.map(([name]) => <Breakable key={name} text={shown(name, row[name])} />),
      ])}
    />
  );
}

export function PickView({ run: { runId, status }, result }: { run: RunSummary; result: PickResult }) {
  const { after } = useAddress().query;
  const { sampled, picked, modelLabelled } = result;
  const page = useLoad([runId, after], () => api.rows(runId, { after, limit: 25 }), status === 'running');
  return (
    <>
      <div class="headline">
        <Figures
          of={[
            ['Rows tried', figure(sampled.rows - sampled.pending)],
            ['Picked', figure(picked)],
            ['Model-labelled', modelLabelled && figure(modelLabelled)],
            ['Failed', sampled.failed && figure(sampled.failed)],
          ]}
        />
      </div>
      <Section title="Picked rows" aside="Those that the student is least sure of.">
        <Await of={page} what="Loading the rows">
          {(found) =>
            found.rows.length === 0 ? (
              <Empty title="No rows are picked until all have been tried" />
            ) : (
              <>
                <PickedRows {...found} />
                <Pager next={found.next} />
              </>
            )
          }
        </Await>
      </Section>
    </>
  );
}
