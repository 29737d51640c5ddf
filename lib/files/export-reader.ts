import { groups } from 'd3-array';
import type { Json } from '../json.ts';
import { nameKey } from './names.ts';
import { cellText, type Table, type Values } from './row.ts';

/** What one row of an export holds. */
export interface Reading {
  /** Nested inputs, as new columns. */
  inputs?: Values;
  /** A question and an answer to it, once for each person who gave one. Choices are a list, even if only one. */
  answers: [string, Json][];
  /** Whether someone submitted the row. If so, a question with several choices and no answer has none of them. */
  submitted?: boolean;
  /** Completes a note that starts "In 3 rows, ". */
  remark?: string;
}

/** Knows where one tool's export keeps its inputs and its answers. */
export interface ExportReader {
  /** Says how the file was read. */
  note: string;
  /** Whether a column of the file, or a new one, is something other than the tool's bookkeeping. */
  isInput(column: string): boolean;
  /** Throws an `InputError` whose message does not say where, if the row cannot be read. */
  read(values: Values): Reading;
  /** Whether the answers replace the columns that they were read from. Otherwise they are new columns. */
  inPlace?: boolean;
  /** Whether two neighbouring rows are different people's answers about one text. */
  sameText?(a: Values, b: Values): boolean;
}

/** Gives a reader if the table is this tool's export. `sample` reads its first rows. */
export type Recogniser = (
  table: Table,
  sample: () => Promise<Values[]>,
) => ExportReader | undefined | Promise<ExportReader | undefined>;

export const exportFrom = (tool: string): string => `Read as an export from ${tool}.`;

export const hasColumns = ({ columns }: Table, ...names: string[]): boolean =>
  names.every((name) => columns.includes(name));

/** The table's own spelling of a column's name, since people tidy the headers of CSV files. */
export const spellingIn = ({ columns }: Table, name: string): string | undefined =>
  columns.find((column) => nameKey(column) === nameKey(name));

export interface Span {
  label?: Json;
  start?: Json;
  end?: Json;
  /** The marked words, where the export gives them. */
  text?: Json;
}

/** Marked passages as fields: each label with its passage, or with a list of them if it has several. */
export function fieldsOfSpans(spans: Span[], text?: Json): Values {
  // These tools count in code points, as Python does.
  const characters = [...cellText(text)];
  const passage = (span: Span) =>
    span.text ?? characters.slice(Number(span.start), Number(span.end)).join('');
  const inOrder = spans.toSorted((a, b) => Number(a.start) - Number(b.start));
  return Object.fromEntries(
    groups(inOrder, ({ label }) => cellText(label)).map(([label, marked]) => {
      const passages = [...new Set(marked.map(passage))];
      return [label, passages.length > 1 ? passages : (passages[0] ?? null)];
    }),
  );
}
