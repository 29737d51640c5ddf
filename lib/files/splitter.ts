import Papa from 'papaparse';
import { InputError } from '../errors.ts';
import { FILE_LIMITS, rowTooLong } from './limits.ts';
import type { RawRow } from './row.ts';
import type { Line } from './text.ts';

export interface Dialect {
  /** `\n` means that each line is one cell. */
  separator: string;
  /** Whether a quote at the start of a cell encloses it. */
  quotes: boolean;
  /** Whether a space follows each separator. */
  spaced: boolean;
}

/** Each stray quote has its row parsed again, so their number needs a limit. */
const MOST_STRAY_QUOTES = 50;

/** Turns lines into rows of cells. Each row keeps the number of the line that it starts on. */
export class Splitter {
  /** The first line with a stray quote: one that starts a cell but does not enclose it, as in `"Up" is good`. */
  strayLine: number | undefined;
  readonly #path: string;
  readonly #dialect: Dialect;
  /** The lines so far of a row that has a quoted cell still open. */
  #open: Line | undefined;

  constructor(path: string, dialect: Dialect) {
    this.#path = path;
    this.#dialect = dialect;
  }

  /** The rows that these lines complete. Where each line is one row, a single parse of all is much quicker. */
  pushAll(lines: Line[]): RawRow[] {
    if (!this.#dialect.spaced && !this.#open) {
      const { data, errors } = this.#parse(lines.map(({ text }) => text).join('\n'));
      if (errors.length === 0 && data.length === lines.length)
        return lines.map(({ line }, index) => ({ line, cells: data[index] ?? [] }));
    }
    return lines.flatMap((line) => this.push(line) ?? []);
  }

  /** The row that this line completes, if any. */
  push(next: Line): RawRow | undefined {
    const { separator, spaced } = this.#dialect;
    const open = this.#open;
    const line = open?.line ?? next.line;
    const whole = open ? `${open.text}\n${next.text}` : next.text;
    if (whole.length > FILE_LIMITS.rowCharacters) throw rowTooLong(this.#path, line);
    this.#open = { line, text: whole };
    // Only a quote that is not doubled can close the open cell.
    if (open && !next.text.replaceAll('""', '').includes('"')) return undefined;
    let text = spaced ? withoutSpaces(whole, separator) : whole;

    for (let strays = 0; strays <= MOST_STRAY_QUOTES; strays++) {
      const { data, errors } = this.#parse(text);
      const [error] = errors;
      this.#open = error && { line, text };
      if (!error) return { line, cells: data[0] ?? [] };
      if (error.code === 'MissingQuotes') return undefined;
      // Papa Parse would join a stray quote's cell to the next ones. Quote that cell properly and try again.
      const start = (error.index ?? 1) - 1;
      if (text.includes('\n', start)) break;
      const [cell = ''] = text.slice(start).split(separator, 1);
      text = `${text.slice(0, start)}"${cell.replaceAll('"', '""')}"${text.slice(start + cell.length)}`;
      this.strayLine ??= next.line;
    }
    throw this.#unclosed(line);
  }

  end(): void {
    if (this.#open) throw this.#unclosed(this.#open.line);
  }

  #parse(text: string): Papa.ParseResult<string[]> {
    const { separator, quotes } = this.#dialect;
    // Papa Parse needs some separator, and decoded text never holds a CRLF. Its fast mode ignores quotes.
    const parser = new Papa.Parser({ delimiter: separator.replace('\n', '\r\n'), fastMode: !quotes });
    const { data, errors, meta } = parser.parse(`${text}\n`, 0, false);
    return { data: data.slice(0, -1), errors, meta };
  }

  #unclosed(line: number): InputError {
    return new InputError(
      'unclosed_quote',
      `${this.#path}, line ${line}: a cell starts with a quote that is not closed. Put the whole cell in quotes and double each quote inside it ("").`,
    );
  }
}

/** Removes the space that starts each cell, since Papa Parse does not see a quote behind one. */
function withoutSpaces(row: string, separator: string): string {
  const edge = `[\\${separator}]`;
  const quotedCell = `(?:"[^"]*(?:"|$))+(?=\\s*(?:${edge}|$))`;
  return row.replace(new RegExp(`(?<=^|${edge}) ?(${quotedCell})?`, 'g'), '$1');
}
