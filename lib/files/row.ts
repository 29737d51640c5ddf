import type { Json } from '../json.ts';

export type Values = Record<string, Json>;

export interface Row {
  /** The row's line or row number (see `Table.unit`), counted from 1. */
  line: number;
  /** As in the file. JSON types are kept; a number too long for a double is its digits as text. */
  values: Values;
}

/** Any file of rows and columns. Opening it has checked every row. */
export interface Table {
  path: string;
  format: string;
  /** What `Row.line` counts: lines of text, or rows where an editor shows no lines. */
  unit: 'line' | 'row';
  columns: string[];
  /** False when the file names no columns, so that they are `column1`, `column2` and so on. */
  named: boolean;
  count: number;
  /** What was assumed or skipped. */
  notes: string[];
  /** Set if the file is a tool's export. Columns that it does not list are the tool's bookkeeping. */
  roles?: Roles;
  /** Reads the file again from its start. */
  rows(): AsyncIterable<Row>;
}

export type AnswerKind = 'class' | 'number' | 'fields' | 'text';

export interface Roles {
  /** What was given to be labelled. */
  inputs: string[];
  /** A column for each question that was answered. */
  answers: { name: string; kind: AnswerKind }[];
}

export interface TableOptions {
  /** Whether the first row names the columns. Judged from the rows when left out. */
  header?: boolean;
  /** Names that the caller will ask for, which help to find the header. A nested field's path adds a column. */
  expect?: string[];
}

/** A file being opened. Readers add to its notes. */
export interface Source extends TableOptions {
  path: string;
  /** The list or sheet named after `#`. */
  part?: string;
  /** Found when a text file is first read. */
  encoding?: string;
  notes: Set<string>;
}

/** A row before its columns are known. */
export interface RawRow {
  line: number;
  cells: Json[];
}

/** Readers yield rows in blocks, because an `await` for each would cost more than the parsing. */
export type Blocks<T> = () => AsyncIterable<T[]> | Iterable<T[]>;

export function cellText(value: Json | undefined): string {
  if (value === null || value === undefined) return '';
  return typeof value === 'object' ? JSON.stringify(value) : String(value);
}

export const isBlank = (value: Json | undefined): boolean => cellText(value).trim() === '';

export const isNumeric = (value: Json | undefined): boolean =>
  /^[-+]?\d+(?:[.,]\d+)?$/.test(cellText(value).trim());

/** ISO 8601, and only the day where the time is midnight. */
export const dateText = (date: Date): string | null =>
  Number.isNaN(date.getTime()) ? null : date.toISOString().replace(/T00:00:00.000Z$/, '');

/** A short quotation for a message, with control characters escaped. */
export function excerpt(text: string): string {
  return JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text);
}

export function listOf(names: string[]): string {
  const shown = names.slice(0, 12).map(excerpt).join(', ');
  return names.length > 12 ? `${shown} and ${names.length - 12} more` : shown;
}

/** Where a row is, for a message. */
export const locate = ({ path, unit }: Pick<Table, 'path' | 'unit'>, line: number): string =>
  `${path}, ${unit} ${line}`;

/** What the model sees of a row. Several columns are shown with their names. */
export function inputOf(values: Row['values'], columns: string[]): string {
  const named = columns.length > 1;
  return columns.map((name) => (named ? `${name}: ` : '') + cellText(values[name])).join('\n');
}
