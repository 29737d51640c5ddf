import { InputError } from '../errors.ts';
import { FILE_LIMITS, rowTooLong } from './limits.ts';
import type { Cells } from './row.ts';
import type { Line } from './text.ts';

export interface Dialect {
  /** `\n`, which no line holds, makes each line one cell. */
  separator: string;
  /** Whether a quote at the start of a cell encloses it. */
  quotes: boolean;
  /** Whether a space follows each separator. */
  spaced: boolean;
}

/**
 * Splits lines into cells as RFC 4180 does, and keeps a quote that encloses nothing as text. A CSV parser's
 * lenient mode would not do: there a stray quote joins rows without a word, and here that is an error.
 */
export class Splitter {
  /** The first line with a cell that starts with a quote but is not enclosed by it. */
  strayLine: number | undefined;
  /** Whether any row went on past the end of a line. */
  multiline = false;
  readonly #path: string;
  readonly #dialect: Dialect;
  #open: (Cells & { quoted: string; length: number }) | undefined;

  constructor(path: string, dialect: Dialect) {
    this.#path = path;
    this.#dialect = dialect;
  }

  /** The row that this line completes, if any. */
  push({ line, text }: Line): Cells | undefined {
    const { separator, quotes, spaced } = this.#dialect;
    const open = this.#open;
    const row: Cells = { line: open?.line ?? line, cells: open?.cells ?? [] };
    const length = (open?.length ?? 0) + text.length + 1;
    if (open && length > FILE_LIMITS.rowCharacters) throw rowTooLong(this.#path, row.line);
    let carried = open?.quoted;
    this.#open = undefined;

    for (let at = 0; at <= text.length; ) {
      if (spaced && carried === undefined && text[at] === ' ') at++;
      if (carried !== undefined || (quotes && text[at] === '"')) {
        const start = carried === undefined ? at + 1 : at;
        const close = closingQuote(text, start);
        const quoted = (carried ?? '') + text.slice(start, close).replaceAll('""', '"');
        if (close === text.length) {
          this.#open = { line: row.line, cells: row.cells, quoted: `${quoted}\n`, length };
          this.multiline = true;
          return undefined;
        }
        const end = endOfCell(text, separator, close);
        if (text.slice(close + 1, end).trim() === '') {
          row.cells.push(quoted);
          carried = undefined;
          at = end + 1;
          continue;
        }
        if (carried !== undefined) throw this.#unclosed(row.line);
        this.strayLine ??= line;
      }
      const end = endOfCell(text, separator, at);
      row.cells.push(text.slice(at, end));
      at = end + 1;
    }
    return row;
  }

  end(): void {
    if (this.#open) throw this.#unclosed(this.#open.line);
  }

  #unclosed(line: number): InputError {
    return new InputError(
      'unclosed_quote',
      `${this.#path}, line ${line}: a cell starts with a quote that is not closed. Put the whole cell in quotes and double each quote inside it ("").`,
    );
  }
}

function closingQuote(text: string, from: number): number {
  let at = text.indexOf('"', from);
  while (at >= 0 && text[at + 1] === '"') at = text.indexOf('"', at + 2);
  return at < 0 ? text.length : at;
}

function endOfCell(text: string, separator: string, from: number): number {
  const at = text.indexOf(separator, from);
  return at < 0 ? text.length : at;
}
