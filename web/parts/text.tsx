import { useState } from 'preact/hooks';
import type { Measure } from '../../lib/stats/measures.ts';

/** A word longer than this may break, or it would push a table's other columns out of view. */
const LONG_WORD = /(\S{17,})/u;
const PIECE = /[^_/]{1,14}[_/]?|[_/]/gu;
const MOST_SHOWN = { characters: 400, lines: 8 };

/** Text whose long words can wrap, after an underscore or a slash if they have one. */
export const Breakable = ({ text }: { text: string }) => (
  <>
    {text
      .split(LONG_WORD)
      .map((part, i) =>
        i % 2 === 0 ? part : part.match(PIECE)?.flatMap((piece, j) => [piece, <wbr key={j} />]),
      )}
  </>
);

/** A row's text. A long one shows its start until it is opened. */
export function LongText({ text }: { text: string }) {
  const [open, setOpen] = useState(false);
  const start = [...text].slice(0, MOST_SHOWN.characters).join('').split('\n', MOST_SHOWN.lines).join('\n');
  return (
    <div class="text">
      {open || start === text ? text : `${start}…`}
      {start !== text && (
        <button type="button" class="more" aria-expanded={open} onClick={() => setOpen(!open)}>
          {open ? 'Less' : 'More'}
        </button>
      )}
    </div>
  );
}

/** An answer that was cut short is not JSON any more, and is shown as it is. */
function parsed(answer: string): unknown {
  try {
    return JSON.parse(answer);
  } catch {
    return undefined;
  }
}

const printed = (value: unknown) =>
  typeof value === 'string' ? value : value === null ? '-' : JSON.stringify(value);

/** An answer or a label. Tags and fields are stored as JSON, and `measure` says that it is one of those. */
export function AnswerText({ answer, measure }: { answer: string; measure?: Measure }) {
  const value = measure === 'micro-f1' || measure === 'field-accuracy' ? parsed(answer) : undefined;
  if (typeof value !== 'object' || value === null)
    return (
      <bdi>
        <Breakable text={answer} />
      </bdi>
    );
  if (Array.isArray(value))
    return (
      <bdi>
        <Breakable text={value.join('; ') || '(no tags)'} />
      </bdi>
    );
  return (
    <span class="record">
      {Object.entries(value).map(([field, given]) => (
        <span key={field}>
          <span class="quiet">
            <Breakable text={field} />:
          </span>{' '}
          <bdi>
            <Breakable text={printed(given)} />
          </bdi>
        </span>
      ))}
    </span>
  );
}
