import Papa from 'papaparse';
import { InputError } from '../errors.ts';
import { FILE_LIMITS, rowTooLong } from './limits.ts';
import type { Cells } from './row.ts';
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
  pushAll(lines: Line[]): Cells[] {
    if (this.#dialect.quotes && !this.#dialect.spaced && !this.#open) {
      const { data, errors } = this.#parse(lines.map(({ text }) => text).join('\n'));
      if (errors.length === 0 && data.length === lines.length)
        return lines.map(({ line }, index) => ({ line, cells: data[index] ?? [] }));
    }
    return lines.flatMap((line) => this.push(line) ?? []);
  }

  /** The row that this line completes, if any. */
  push(next: Line): Cells | undefined {
    const { separator, quotes, spaced } = this.#dialect;
    const open = this.#open;
    const line = open?.line ?? next.line;
    let text = open ? `${open.text}\n${next.text}` : next.text;
    if (text.length > FILE_LIMITS.rowCharacters) throw rowTooLong(this.#path, line);
    if (open && !next.text.replaceAll('""', '').includes('"')) {
      open.text = text;
      return undefined;
    }
    this.#open = undefined;
    if (!quotes || !text.includes('"')) {
      return { line, cells: text.split(separator).map((cell) => (spaced ? cell.replace(/^ /, '') : cell)) };
    }
    // Papa Parse does not see a quote that follows a space.
    if (spaced) text = text.replace(new RegExp(`(^|[\\${separator}]) ?((?:"[^"]*"?)*)`, 'g'), '$1$2');

    for (let strays = 0; strays <= MOST_STRAY_QUOTES; strays++) {
      const { data, errors } = this.#parse(text);
      const [error] = errors;
      if (!error) return { line, cells: data[0] ?? [] };
      if (error.code === 'MissingQuotes') {
        this.#open = { line, text };
        return undefined;
      }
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
    // Papa Parse needs some separator, and decoded text never holds a CRLF.
    const parser = new Papa.Parser({ delimiter: this.#dialect.separator.replace('\n', '\r\n') });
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
