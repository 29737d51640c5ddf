import { useEffect, useRef } from 'preact/hooks';
import type { DataFile } from '../../../lib/engine/requests.ts';
import type { DataCheck } from '../../../lib/features/check-data.ts';
import type { DataReport } from '../../../lib/files/report.ts';
import { counted, figure, oneLine } from '../../../lib/text/layout.ts';
import { api } from '../../api.ts';
import { Bar } from '../../parts/marks.tsx';
import { Await, Notice } from '../../parts/states.tsx';
import { Table } from '../../parts/table.tsx';
import { useLoad } from '../../use-load.ts';
import { ColumnChoice } from './column-choice.tsx';
import type { Field } from './field.ts';
import { useSettled } from './use-settled.ts';

const MOST_CLASSES = 12;

const named = (column: string) => (column.includes(',') ? `“${column}”` : column);

function Report({ report }: { report: DataReport }) {
  const { rows, format, columns, labelColumn, first, notes } = report;
  const classes = Object.entries(report.labels).sort(([, a], [, b]) => b - a);
  return (
    <>
      <p class="facts">
        <span class="strong">{counted(rows, 'row')}</span>
        {classes.length > 0 && <span class="strong">{counted(classes.length, 'class', 'classes')}</span>}
        <span>{format}</span>
        <span>Columns: {oneLine(columns.map(named).join(', '), 200)}</span>
      </p>
      <ul class="classes">
        {classes.slice(0, MOST_CLASSES).map(([label, count]) => (
          <li key={label}>
            <bdi>{label}</bdi>
            <Bar share={count / (classes[0]?.[1] ?? 1)} />
            <span>{figure(count)}</span>
          </li>
        ))}
      </ul>
      {classes.length > MOST_CLASSES && (
        <p class="quiet small">And {figure(classes.length - MOST_CLASSES)} more.</p>
      )}
      <Table
        head={labelColumn === null ? ['First rows'] : ['First rows', 'Label']}
        rows={first.map(({ text, label }) => [
          <div key="text" class="text">
            {text}
          </div>,
          ...(labelColumn === null ? [] : [label]),
        ])}
        words={2}
        cards
        prose
      />
      {notes.length > 0 && <Notice tone="warn">{notes.join('\n')}</Notice>}
    </>
  );
}

/** With no column ticked, the server chooses. */
export const asSent = (data: DataFile): DataFile =>
  data.textColumns?.length === 0 ? { ...data, textColumns: undefined } : data;

export interface ReadingProps {
  field: Field;
  onChange(data: DataFile | undefined): void;
  onRead?(report: DataReport): void;
}

/** How the run will read a file, and the controls that change it. */
export function FileReading({ field, data, onChange, onRead }: ReadingProps & { data: DataFile }) {
  const [check, isCurrent] = useSettled<DataCheck>({ ...field.read, ...asSent(data) });
  const checked = useLoad([check], () => api.checkData(check));
  const report = isCurrent ? checked.data : undefined;
  useEffect(() => report && onRead?.(report), [report]);

  // A file that cannot be read as it is still has columns, and choosing among them is often the fix.
  const { file, header } = check;
  const isRefused = checked.error !== undefined;
  const bare = useLoad([file, header, isRefused], async () =>
    isRefused ? api.checkData({ file, header, readAs: 'columns' }) : undefined,
  );
  // The controls stay while the file is read again, so that they keep the keyboard's focus.
  const found = useRef<DataReport>(undefined);
  found.current = checked.data ?? bare.data ?? found.current;
  return (
    <div class="reading">
      {!field.columnsOf && (found.current || isRefused) && (
        <ColumnChoice
          data={data}
          found={found.current ?? { format: '', columns: [], textColumns: [], labelColumn: null }}
          chooses={field.chooses}
          onChange={onChange}
        />
      )}
      <Await of={checked} what="Reading the file">
        {(read) => <Report report={read} />}
      </Await>
      {!!bare.data?.notes.length && <Notice tone="warn">{bare.data.notes.join('\n')}</Notice>}
    </div>
  );
}
