import type { Table } from './row.ts';

/** Tells a spreadsheet that a CSV file is UTF-8. Without it, Excel shows é as Ã©. */
export const BYTE_ORDER_MARK = '\ufeff';

/** The sheet of a workbook that we wrote. Its cells have types, so none has a guard. */
export const OUR_SHEET = 'thinksteps';

/** Every table that we write has one of these columns. */
const OUR_COLUMNS = ['prediction', 'error', 'student_guess', 'labelled_by', 'usd_per_row'];

const NUMBER = /^[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?$/i;

/** A text that already starts with apostrophes gets one more, so that taking one away always restores it. */
const needsGuard = (text: string) => /^'*\s*[-+=@－＋＝＠﹣﹢﹦﹫]/.test(text) && !NUMBER.test(text);

/** A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first. */
export const guarded = (text: string): string => (needsGuard(text) ? `'${text}` : text);

/** Whether a spreadsheet would turn this text in a CSV file into another: `007`, `+1`, a long id, or `1/2`. */
export const isFragile = (text: string): boolean => /^(?:0\d+|\+\d+|\d{16,}|\d\d?[-/]\d\d?)$/.test(text);

const unguarded = (text: string) => (text[0] === "'" && needsGuard(text.slice(1)) ? text.slice(1) : text);

/** Takes the guards off a table that we wrote. In anyone else's, an apostrophe is part of the text. */
export function withoutGuards(table: Table): Table {
  if (!OUR_COLUMNS.some((name) => table.columns.includes(name))) return table;
  return {
    ...table,
    columns: table.columns.map(unguarded),
    async *rows() {
      for await (const row of table.rows()) {
        const cells = Object.entries(row.values).map(([name, value]) => [
          unguarded(name),
          typeof value === 'string' ? unguarded(value) : value,
        ]);
        yield { ...row, values: Object.fromEntries(cells) };
      }
    },
  };
}
