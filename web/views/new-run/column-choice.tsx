import { useId } from 'preact/hooks';
import type { DataFile } from '../../../lib/engine/requests.ts';
import type { DataReport } from '../../../lib/files/report.ts';
import { FIELD_NAMES } from '../../../lib/text/form-words.ts';
import { oneLine } from '../../../lib/text/layout.ts';
import type { Field } from './field.ts';
import { Input } from './input.tsx';

const HEADER_CHOICES = ['automatic', 'the first row', 'none'];
const HEADERS = [undefined, true, false];

interface Props {
  data: DataFile;
  /** The file's columns, with those that the server takes if none is chosen. */
  found: Pick<DataReport, 'format' | 'columns' | 'textColumns' | 'labelColumn'>;
  chooses: Field['chooses'];
  onChange(data: DataFile): void;
}

/** Columns are chosen from the file's own and never typed, so a name may hold anything. */
export function ColumnChoice({ data, found, chooses = ['text', 'label'], onChange }: Props) {
  const id = useId();
  const { columns } = found;
  const texts = data.textColumns ?? found.textColumns;
  const toggle = (column: string) => {
    const ticked = columns.filter((name) => (name === column) !== texts.includes(name));
    onChange({ ...data, textColumns: ticked });
  };
  return (
    <div class="fields">
      {chooses.includes('text') && columns.length > 0 && (
        <fieldset class="field ticks">
          <legend>{FIELD_NAMES['text-column']}</legend>
          <div>
            {columns.map((column) => (
              <label key={column} class="inline">
                <input type="checkbox" checked={texts.includes(column)} onChange={() => toggle(column)} />
                <bdi>{oneLine(column, 60)}</bdi>
              </label>
            ))}
          </div>
        </fieldset>
      )}
      <div class="pair">
        {chooses.includes('label') && columns.length > 0 && (
          <div class="field">
            <label for={id}>{FIELD_NAMES['label-column']}</label>
            <select
              id={id}
              value={data.labelColumn ?? ''}
              onChange={({ currentTarget }) =>
                onChange({ ...data, labelColumn: currentTarget.value || undefined })
              }
            >
              <option value="">
                automatic{!data.labelColumn && found.labelColumn && `: ${oneLine(found.labelColumn, 60)}`}
              </option>
              {columns.map((column) => (
                <option key={column} value={column}>
                  {oneLine(column, 60)}
                </option>
              ))}
            </select>
          </div>
        )}
        {!/json|parquet/i.test(found.format) && (
          <Input
            field={{ name: 'header', label: FIELD_NAMES.header, kind: HEADER_CHOICES }}
            value={HEADER_CHOICES[HEADERS.indexOf(data.header)]}
            // The columns get other names, so the choice among them starts again.
            set={(choice) => onChange({ file: data.file, header: HEADERS[HEADER_CHOICES.indexOf(choice)] })}
          />
        )}
      </div>
    </div>
  );
}
