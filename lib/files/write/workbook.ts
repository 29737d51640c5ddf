import { strFromU8, unzipSync, Zip, ZipDeflate } from 'fflate';
import writeWorkbook from 'write-excel-file/node';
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

/** Characters that XML discourages but allows. LibreOffice would show the format's escapes for them as written. */
const DISCOURAGED = /[\x7f-\x9f\ufdd0-\ufdef\ufffd]/;
const hexOf = (unit: string) => unit.charCodeAt(0).toString(16).toUpperCase();

/** Characters that XML forbids get the format's own escape, `_x001B_`, and so does text that looks like one. */
function escaped(text: string): string {
  return text.replace(/[<>&]|_(?=x[\da-f]{4})|[^\P{Cc}\n\t]|[\p{Cs}\p{NChar}\ufffd]/giu, (found) =>
    /[<>&]/.test(found) || DISCOURAGED.test(found)
      ? `&#x${hexOf(found)};`
      : found
          .split('')
          .map((unit) => `_x${hexOf(unit).padStart(4, '0')}_`)
          .join(''),
  );
}

const columnName = (index: number): string =>
  (index < 26 ? '' : columnName(Math.floor(index / 26) - 1)) + String.fromCharCode(65 + (index % 26));

/** Style 1 is the Text format, in which what a person types later stays text too. A spreadsheet keeps 15 digits. */
function cellXml(value: Json, address: string): string {
  if (typeof value === 'boolean') return `<c r="${address}" t="b"><v>${Number(value)}</v></c>`;
  if (typeof value === 'number' && Math.abs(value) < 1e15) return `<c r="${address}"><v>${value}</v></c>`;
  const text = cellText(value);
  if (text === '') return `<c r="${address}" s="1"/>`;
  const tag = /^\s|\s$|[\n\t]/.test(text) ? 't xml:space="preserve"' : 't';
  return `<c r="${address}" s="1" t="inlineStr"><is><${tag}>${escaped(text)}</t></is></c>`;
}

const rowXml = (cells: Json[], row: number) =>
  `<row r="${row}">${cells.map((cell, i) => cellXml(cell, columnName(i) + row)).join('')}</row>`;

const SHEET = 'xl/worksheets/sheet1.xml';
/** The columns are made wide enough for about so much of the sheet's start. It is then packed in pieces of this size. */
const PIECE_CHARACTERS = 200_000;

/** Packs a workbook whose rows are given as XML. The library writes all else. */
async function openWorkbook(widths: number[]) {
  const columns = widths.map((width) => ({ width: Math.min(80, Math.max(12, width + 2)) }));
  const textCell = { value: ' ', type: String, format: '@' };
  const empty = writeWorkbook([[textCell]], { sheet: OUR_SHEET, stickyRowsCount: 1, columns });
  const { [SHEET]: emptySheet = new Uint8Array(), ...parts } = unzipSync(await empty.toBuffer());
  const [head, tail = ''] = strFromU8(emptySheet).split(/(?<=<sheetData>).*(?=<\/sheetData>)/s);

  const packed: Uint8Array[] = [];
  const zip = new Zip((error, piece) => {
    if (error) throw error;
    packed.push(piece);
  });
  function addPart(name: string): ZipDeflate {
    const part = new ZipDeflate(name);
    zip.add(part);
    return part;
  }
  for (const [name, content] of Object.entries(parts)) addPart(name).push(content, true);
  const sheet = addPart(SHEET);
  sheet.push(Buffer.from(head ?? ''));
  return {
    add: (rows: string) => sheet.push(Buffer.from(rows)),
    close(rows: string): Uint8Array {
      sheet.push(Buffer.from(rows + tail), true);
      zip.end();
      return Buffer.concat(packed);
    },
  };
}

/**
 * A workbook of one sheet, within the limits above. Rows are packed as they come, since the library would hold them
 * all and then stall a server for seconds. It is given whole, so that one over a limit is refused and not cut short.
 */
export async function workbookOf(rows: AsyncIterable<Json[]>): Promise<Uint8Array> {
  const check = workbookLimits();
  const widths: number[] = [];
  let workbook: Awaited<ReturnType<typeof openWorkbook>> | undefined;
  let [piece, count] = ['', 0];
  for await (const cells of rows) {
    check(cells);
    if (!workbook)
      for (const [i, cell] of cells.entries()) widths[i] = Math.max(widths[i] ?? 0, cellText(cell).length);
    piece += rowXml(cells, ++count);
    if (piece.length < PIECE_CHARACTERS) continue;
    workbook ??= await openWorkbook(widths);
    workbook.add(piece);
    piece = '';
  }
  return (workbook ?? (await openWorkbook(widths))).close(piece);
}
