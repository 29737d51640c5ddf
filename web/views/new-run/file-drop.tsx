import { useEffect, useId, useState } from 'preact/hooks';
import type { DataFile } from '../../../lib/engine/requests.ts';
import type { DataReport } from '../../../lib/files/report.ts';
import { counted, figure } from '../../../lib/text/layout.ts';
import { api, upload } from '../../api.ts';
import { Bar } from '../../parts/marks.tsx';
import { Await, Failure, Loading, Notice } from '../../parts/states.tsx';
import { Table } from '../../parts/table.tsx';
import { useAction, useLoad } from '../../use-load.ts';
import type { Field } from './field.ts';

const MOST_CLASSES = 12;

function Report({ report }: { report: DataReport }) {
  const { rows, format, columns, labelColumn, first, notes } = report;
  const classes = Object.entries(report.labels).sort(([, a], [, b]) => b - a);
  return (
    <>
      <p class="facts">
        <span class="strong">{counted(rows, 'row')}</span>
        {classes.length > 0 && <span class="strong">{counted(classes.length, 'class', 'classes')}</span>}
        <span>{format}</span>
        <span>Columns: {columns.join(', ')}</span>
      </p>
      <ul class="classes">
        {classes.slice(0, MOST_CLASSES).map(([label, count]) => (
          <li key={label}>
            <bdi class="clip">{label}</bdi>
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
        rows={first.map(({ text, label }) => (labelColumn === null ? [text] : [text, label]))}
        words={2}
        prose
      />
      {notes.length > 0 && <Notice tone="warn">{notes.join('\n')}</Notice>}
    </>
  );
}

interface Props {
  field: Field;
  data: DataFile | undefined;
  /** What its labels are, if not one class a row. */
  shape: object;
  onChange(data: DataFile | undefined): void;
  onRead(report: DataReport): void;
}

function Reading({ data, shape, onChange, onRead }: Props & { data: DataFile }) {
  const checked = useLoad([data, shape], () => api.checkData({ ...data, ...shape }));
  const report = checked.data;
  const id = useId();
  useEffect(() => report && onRead(report), [report]);
  const column = (
    name: string,
    found: string | null | undefined,
    change: (name?: string) => Partial<DataFile>,
  ) => (
    <label class="field">
      <span>{name}</span>
      <input
        list={id}
        placeholder={found ?? ''}
        onChange={({ currentTarget: { value } }) =>
          onChange({ ...data, ...change(value.trim() || undefined) })
        }
      />
    </label>
  );
  return (
    <div class="reading">
      <Await of={checked} what="Reading the file">
        {(read) => <Report report={read} />}
      </Await>
      <div class="pair">
        {column('Text column', report?.textColumns.join(', '), (names) => ({
          textColumns: names?.split(',').map((name) => name.trim()),
        }))}
        {column('Label column', report?.labelColumn, (labelColumn) => ({ labelColumn }))}
      </div>
      <datalist id={id}>
        {report?.columns.map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
    </div>
  );
}

/** The file input covers the whole zone, so the browser itself handles a drop, a click and the keyboard. */
export function FileDrop(props: Props) {
  const { field, data, onChange } = props;
  const { busy, error, act } = useAction();
  const [name, setName] = useState<string>();
  const [over, setOver] = useState(false);
  const choose = (file: File | undefined) => {
    setName(file?.name);
    onChange(undefined);
    if (file) void act(async () => onChange({ file: await upload(file) }));
  };
  return (
    <div class="field">
      <span>{field.label}</span>
      <div class={over ? 'drop over' : 'drop'}>
        <input
          type="file"
          aria-label={field.label}
          disabled={busy}
          onChange={({ currentTarget }) => choose(currentTarget.files?.[0])}
          onDragEnter={() => setOver(true)}
          onDragLeave={() => setOver(false)}
          onDrop={() => setOver(false)}
        />
        <strong>{name ?? 'Drop a file here, or choose one'}</strong>
        <small>
          {name ? 'Drop another to replace it.' : (field.hint ?? 'CSV, TSV, JSON, JSONL, Excel or Parquet.')}
        </small>
      </div>
      {busy && <Loading what="Uploading" />}
      {error !== undefined && <Failure error={error} />}
      {data && <Reading key={data.file} {...props} data={data} />}
    </div>
  );
}
