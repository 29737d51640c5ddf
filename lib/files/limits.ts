import { InputError } from '../errors.ts';
import { figure } from '../text/layout.ts';

const MiB = 1024 * 1024;

/** Each limit is well above real use. They are checked while reading, so that no file can fill the memory. */
export const FILE_LIMITS = {
  rowCharacters: 2_000_000,
  columns: 16_384,
  nesting: 64,
  classes: 10_000,
  labelCharacters: 2_000,
  textFileCharacters: 10_000_000,
  /** For what cannot be streamed: a workbook or a Parquet row group. */
  unpackedBytes: 128 * MiB,
  cells: 5_000_000,
} as const;

export function checkUnpacked(what: string, { bytes = 0, cells = 0 }, advice: string): void {
  if (bytes <= FILE_LIMITS.unpackedBytes && cells <= FILE_LIMITS.cells) return;
  const cause =
    cells > FILE_LIMITS.cells
      ? `spans more than ${figure(FILE_LIMITS.cells)} cells`
      : `unpacks to more than ${FILE_LIMITS.unpackedBytes / MiB} MiB`;
  throw new InputError('file_too_large', `${what} ${cause}. ${advice}`);
}

export function rowTooLong(path: string, line: number): InputError {
  return new InputError(
    'row_too_long',
    `${path}, line ${line}: the row is longer than ${figure(FILE_LIMITS.rowCharacters)} characters. Shorten it, or look for a quote that is never closed.`,
  );
}

export function tooManyColumns(path: string): InputError {
  return new InputError(
    'too_many_columns',
    `${path} has more than ${figure(FILE_LIMITS.columns)} columns. Give each example a row of its own.`,
  );
}
