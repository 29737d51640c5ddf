import type { RunSummary } from '../../lib/client/read.ts';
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
import { Breakable } from '../parts/text.tsx';
import { useLoad } from '../use-load.ts';

const HEADS: Partial<Record<string, string>> = {
  label: 'Label',
  labelled_by: 'Labelled by',
  student_guess: "Student's guess",
  agreement: 'Agreement',
};

/** The review screen and the downloads have the whole of a longer cell. */
const SHOWN_CHARACTERS = 300;

function shown(column: string, value: Json | undefined): string {
  if (column === 'agreement') return percent(Number(value));
  return oneLine(cellText(value), SHOWN_CHARACTERS);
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
          {({ columns, rows, next }) => {
            if (rows.length === 0) return <Empty title="No rows are picked until all have been tried" />;
            const labelled = rows.some(({ labelled_by }) => labelled_by);
            const used = columns.filter((name) => labelled || (name !== 'label' && name !== 'labelled_by'));
            // The column with the most to read comes first.
            const size = (name: string) => rows.reduce((sum, row) => sum + shown(name, row[name]).length, 0);
            const [longest] = used.toSorted((a, b) => size(b) - size(a));
            used.sort((a, b) => Number(b === longest) - Number(a === longest));
            return (
              <>
                <Table
                  head={used.map((name) => (Object.hasOwn(HEADS, name) && HEADS[name]) || name)}
                  words={used.length - 1}
                  cards
                  prose
                  rows={rows.map((row) =>
                    used.map((name) => <Breakable key={name} text={shown(name, row[name])} />),
                  )}
                />
                <Pager next={next} />
              </>
            );
          }}
        </Await>
      </Section>
    </>
  );
}
