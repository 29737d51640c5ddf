import { useId } from 'preact/hooks';
import { type Field, faultIn, isNumeric } from './field.ts';

/** Roughly the lines that a text takes when it wraps, and one to spare. */
function heightFor(text: string): number {
  const lines = text.split('\n').reduce((sum, line) => sum + 1 + Math.floor(line.length / 60), 1);
  return Math.max(3, Math.min(14, lines));
}

export function Input({
  field,
  value = '',
  set,
}: {
  field: Field;
  value?: string;
  set(value: string): void;
}) {
  const { kind, label } = field;
  const id = useId();
  if (kind === 'check') {
    return (
      <label class="inline">
        <input type="checkbox" checked={!!value} onChange={() => set(value ? '' : 'yes')} /> {label}
      </label>
    );
  }
  const fault = faultIn(field, value);
  const hint = fault ?? field.hint;
  const common = {
    id,
    'aria-describedby': hint && `${id}-hint`,
    'aria-invalid': fault !== undefined,
    onInput: ({ currentTarget }: { currentTarget: { value: string } }) => set(currentTarget.value),
  };
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {typeof kind === 'object' ? (
        <select {...common} value={value || kind[0]}>
          {kind.map((option) => (
            <option key={option}>{option}</option>
          ))}
        </select>
      ) : kind === 'lines' || kind === 'code' ? (
        <textarea
          {...common}
          value={value}
          class={kind}
          rows={kind === 'code' ? 12 : heightFor(value)}
          spellcheck={false}
        />
      ) : (
        <input {...common} value={value} inputMode={isNumeric(kind) ? 'decimal' : undefined} />
      )}
      {hint && (
        <small id={`${id}-hint`} class={fault && 'bad'}>
          {hint}
        </small>
      )}
    </div>
  );
}
