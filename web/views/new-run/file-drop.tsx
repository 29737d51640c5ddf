import { useState } from 'preact/hooks';
import type { DataFile } from '../../../lib/engine/requests.ts';
import { upload } from '../../api.ts';
import { Failure, Loading } from '../../parts/states.tsx';
import { useAction } from '../../use-load.ts';
import { FileReading, type ReadingProps } from './file-reading.tsx';

interface Props extends ReadingProps {
  data: DataFile | undefined;
  /** What stands in for a file until one is dropped. */
  standIn?: string;
}

/** The file input covers the whole zone, so the browser itself handles a drop, a click and the keyboard. */
export function FileDrop({ data, standIn, ...props }: Props) {
  const { field, onChange } = props;
  const { busy, error, act } = useAction();
  const [over, setOver] = useState(false);
  const name = data?.file.replace(/^\w+\//, '') ?? standIn;
  const choose = (input: HTMLInputElement) => {
    const file = input.files?.[0];
    // An input that still holds a file says nothing when it is given one of the same name.
    input.value = '';
    if (!file) return;
    onChange(undefined);
    void act(async () => onChange({ file: await upload(file) }));
  };
  return (
    <div class="field">
      <span class="file-head">
        {field.label}
        {name && (
          <button type="button" onClick={() => onChange(undefined)}>
            Remove<span class="unseen"> {name}</span>
          </button>
        )}
      </span>
      <div class={over ? 'drop over' : 'drop'}>
        <input
          type="file"
          aria-label={field.label}
          disabled={busy}
          onChange={({ currentTarget }) => choose(currentTarget)}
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
      {data && <FileReading key={data.file} {...props} data={data} />}
    </div>
  );
}
