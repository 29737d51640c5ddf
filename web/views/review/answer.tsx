import { useRef, useState } from 'preact/hooks';
import type { Review, ReviewRow } from '../../../lib/features/review/schemas.ts';
import { cellText } from '../../../lib/files/row.ts';
import { isObject, type Json } from '../../../lib/json.ts';
import { percent } from '../../../lib/text/layout.ts';
import { Breakable } from '../../parts/text.tsx';
import { Key, KeyButton, useKeys } from './keys.tsx';
import { Options } from './options.tsx';

/** An answer of any shape, on one line. */
export function answerText(answer: Json | undefined): string {
  if (Array.isArray(answer)) return answer.map(cellText).join('; ') || '(no tags)';
  if (!isObject(answer)) return cellText(answer) || '(no answer)';
  return Object.entries(answer)
    .map(([name, value]) => `${name}: ${cellText(value) || '–'}`)
    .join('; ');
}

const optionsIn = (answer: Json | undefined): string[] => [answer ?? []].flat().map(cellText);

interface Props {
  review: Review;
  row: ReviewRow;
  onAnswer(label: Json): void;
  /** Gives the focus back to the row, where single keys work. */
  onLeave(): void;
}

interface FieldsProps {
  names: string[];
  value: Record<string, Json>;
  onChange(value: Record<string, Json>): void;
  onSave(): void;
  onLeave(): void;
}

/** What is typed is sent as text, which the server reads as each field's type. */
function Fields({ names, value, onChange, onSave, onLeave }: FieldsProps) {
  const box = useRef<HTMLDivElement>(null);
  useKeys((key) => {
    const input = /^[1-9]$/.test(key) && box.current?.querySelectorAll('input')[Number(key) - 1];
    if (!input) return undefined;
    return () => {
      input.focus();
      input.select();
    };
  });
  return (
    <div class="options typed" ref={box}>
      {names.map((name, i) => (
        <label key={name} class="field">
          <span>
            <bdi>{name}</bdi> {i < 9 && <Key name={`${i + 1}`} />}
          </span>
          <input
            value={Object.hasOwn(value, name) ? cellText(value[name]) : ''}
            aria-keyshortcuts={i < 9 ? `${i + 1}` : undefined}
            onInput={({ currentTarget }) => onChange({ ...value, [name]: currentTarget.value })}
            onKeyDown={({ key, isComposing, repeat }) => {
              if (key === 'Escape') onLeave();
              if (key === 'Enter' && !isComposing && !repeat) onSave();
            }}
          />
        </label>
      ))}
    </div>
  );
}

/** A row's answer, and the means to accept or change it. One class or grade is stored as soon as it is chosen. */
export function Answer({ review: { form, options, descriptions }, row, onAnswer, onLeave }: Props) {
  const { answer, answeredBy, confidence, label, correction, similar } = row;
  const given = correction ?? answer;
  const [edited, setEdited] = useState<Json>();
  const draft = edited ?? given;
  const chosen = optionsIn(draft);
  const toggle = (tag: string) =>
    setEdited(chosen.includes(tag) ? chosen.filter((one) => one !== tag) : [...chosen, tag]);
  // A row with no answer has nothing to accept, but "no tags" is an answer that a person may give it.
  const saved = draft ?? (form === 'many' ? [] : null);
  const save = () => saved !== null && onAnswer(saved);
  const said: [string, Json | undefined][] = [
    [`The ${answeredBy} says`, answer],
    ['The file says', label],
    ['You said', correction],
    // Among many tags, one that was ticked may be out of view.
    ['Not saved yet', form === 'many' ? edited : undefined],
  ];
  return (
    // The second click of a double click would land on the next row.
    <div class="card verdict" onClickCapture={(event) => event.detail > 1 && event.stopPropagation()}>
      <dl>
        {said.map(
          ([name, value]) =>
            value !== undefined && (
              <div key={name}>
                <dt class="caption">{name}</dt>
                <dd>
                  <bdi>
                    <Breakable text={answerText(value)} />
                  </bdi>
                </dd>
              </div>
            ),
        )}
      </dl>
      {confidence !== undefined && <p class="quiet small">The student's confidence: {percent(confidence)}</p>}
      <div class="actions">
        <KeyButton shortcut="Enter" look="primary" disabled={saved === null} onPress={save}>
          {edited !== undefined
            ? 'Save'
            : correction !== undefined
              ? 'Keep yours'
              : draft === null && saved
                ? 'No tags'
                : 'Accept'}
        </KeyButton>
        {label !== undefined && (
          <KeyButton shortcut="L" onPress={() => onAnswer(label)}>
            Keep the file's label
          </KeyButton>
        )}
      </div>
      {form === 'fields' ? (
        <Fields
          names={options}
          value={isObject(draft) ? draft : {}}
          onChange={setEdited}
          onSave={save}
          onLeave={onLeave}
        />
      ) : (
        <Options
          options={options}
          descriptions={descriptions}
          chosen={chosen}
          likely={[given, answer, label, ...similar.map((one) => one.label)].flatMap(optionsIn)}
          onPick={form === 'many' ? toggle : onAnswer}
          onLeave={onLeave}
        />
      )}
    </div>
  );
}
