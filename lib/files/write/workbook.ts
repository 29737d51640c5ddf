import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import writeWorkbook, { type Cell } from 'write-excel-file/node';
import { InputError } from '../../errors.ts';
import type { Json } from '../../json.ts';
import { figure } from '../../text/layout.ts';
import { OUR_SHEET } from '../formula-guard.ts';
import { checkUnpacked } from '../limits.ts';
import { cellText } from '../row.ts';

/** Excel cuts off whatever is beyond these. */
const EXCEL_LIMITS = { rows: 1_048_576, cellCharacters: 32_767 };
/** The XML around a cell's text, at most. */
const CELL_BYTES = 80;
const ADVICE = 'Write .csv or .jsonl, which have no such limit.';

/** Gives a function to call with each row, header first. It throws once Excel, or we, could not read them back. */
export function workbookLimits(): (cells: Json[]) => void {
  const size = { rows: 0, cells: 0, bytes: 0 };
  const refuse = (cause: string) => new InputError('file_too_large', `${cause} ${ADVICE}`);
  return (cells) => {
    if (++size.rows > EXCEL_LIMITS.rows)
      throw refuse(`A sheet holds at most ${figure(EXCEL_LIMITS.rows)} rows.`);
    for (const text of cells.map(cellText)) {
      if (text.length > EXCEL_LIMITS.cellCharacters) {
        throw refuse(
          `Row ${figure(size.rows)} of the workbook would have a cell of ${figure(text.length)} characters, and Excel keeps ${figure(EXCEL_LIMITS.cellCharacters)}.`,
        );
      }
      size.bytes += CELL_BYTES + Buffer.byteLength(text);
    }
    size.cells += cells.length;
    checkUnpacked('The workbook', size, ADVICE);
  };
}

/** The library drops characters that XML forbids or discourages, so they get the format's own escape, `_x001B_`. */
function escaped(text: string): string {
  // The library looks texts up in a plain object. A NUL, which it then drops, hides a name that every object has.
  if (text in {}) return `${text}\0`;
  return text.replace(/_(?=x[\da-f]{4})|[^\P{Cc}\n\t]|[\p{Cs}\p{NChar}\ufffd]/giu, (found) =>
    found
      .split('')
      .map((unit) => `_x${unit.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}_`)
      .join(''),
  );
}

/** Characters that XML allows and the library drops. LibreOffice shows their escapes as they are written. */
const DISCOURAGED = /[\x7f-\x9f\ufdd0-\ufdef\ufffd]/;

/** The same workbook, with those characters as XML's own escapes, `&#x85;`. */
function withDiscouraged(workbook: Uint8Array): Uint8Array {
  const { 'xl/sharedStrings.xml': texts = new Uint8Array(), ...parts } = unzipSync(workbook);
  const xml = strFromU8(texts).replace(/_x([\dA-F]{4})_/g, (found, hex) =>
    DISCOURAGED.test(String.fromCharCode(Number.parseInt(hex, 16))) ? `&#x${hex};` : found,
  );
  return zipSync({ ...parts, 'xl/sharedStrings.xml': strToU8(xml) });
}

/** `@` is the Text format, in which what a person types later stays text too. A spreadsheet keeps 15 digits. */
function cellOf(value: Json): Cell {
  if (typeof value === 'boolean' || (typeof value === 'number' && Math.abs(value) < 1e15)) return value;
  return { value: escaped(cellText(value)), type: String, format: '@' };
}

/** A workbook of one sheet. The library builds it in memory, within the limits above. */
export async function workbookOf(rows: AsyncIterable<Json[]>): Promise<Uint8Array> {
  const check = workbookLimits();
  const sheet: Cell[][] = [];
  const widths: number[] = [];
  let discouraged = false;
  for await (const cells of rows) {
    discouraged ||= cells.some((cell) => DISCOURAGED.test(cellText(cell)));
    check(cells);
    sheet.push(cells.map(cellOf));
    for (const [i, cell] of cells.entries()) widths[i] = Math.max(widths[i] ?? 0, cellText(cell).length);
  }
  const columns = widths.map((width) => ({ width: Math.min(80, Math.max(12, width + 2)) }));
  const workbook = await writeWorkbook(sheet, { sheet: OUR_SHEET, stickyRowsCount: 1, columns }).toBuffer();
  return discouraged ? withDiscouraged(workbook) : workbook;
}
