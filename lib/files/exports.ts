import { InputError } from '../errors.ts';
import type { Json } from '../json.ts';
import { counted } from '../text/layout.ts';
import { Question } from './export-answers.ts';
import { argillaColumns, argillaFeedback, argillaRecords } from './export-argilla.ts';
import { doccano } from './export-doccano.ts';
import { labelStudioTasks } from './export-label-studio.ts';
import { labelStudioRows } from './export-label-studio-rows.ts';
import { prodigy } from './export-prodigy.ts';
import { qualtrics } from './export-qualtrics.ts';
import type { ExportReader, Reading, Recogniser } from './export-reader.ts';
import { wrappedRows } from './export-wrapped.ts';
import { FILE_LIMITS, tooManyColumns } from './limits.ts';
import { sampleRows } from './profile.ts';
import { excerpt, locate, type Row, type Table, type Values } from './row.ts';

const RECOGNISERS: Recogniser[] = [
  labelStudioTasks,
  labelStudioRows,
  argillaRecords,
  argillaColumns,
  argillaFeedback,
  prodigy,
  doccano,
  qualtrics,
  wrappedRows,
];

/** Columns of the tools' own that a question could share its name with. */
const TAKEN = /^(?:id|status|state|data|meta|metadata|fields|project|agreement|comments|reviews)$/;

/** If the table is a tool's export, gives it a column for each input and for each question's answer. */
export async function readExport(table: Table): Promise<Table> {
  let sample: Promise<Values[]> | undefined;
  for (const recognise of RECOGNISERS) {
    const reader = await recognise(table, () => (sample ??= sampleRows(table)));
    if (reader) return withAnswers(table, reader);
  }
  return table;
}

async function withAnswers(table: Table, reader: ExportReader): Promise<Table> {
  const { inputs, questions, count, notes } = await survey(table, reader);
  const columnOf = (name: string) => (!reader.inPlace && TAKEN.test(name) ? `${name}_answer` : name);
  // A file that we wrote from an export has the new columns already, and someone may have corrected them.
  const isNew = (column: string) => !table.columns.includes(column);
  const written = questions.filter(
    ({ name, answered }) => reader.inPlace || (answered && isNew(columnOf(name))),
  );
  const newInputs = inputs.filter(isNew);
  const answers = questions
    .filter(({ answered }) => answered)
    .map(({ name, kind }) => ({ name: columnOf(name), kind }));
  const columns = [...new Set([...table.columns, ...inputs, ...answers.map(({ name }) => name)])];
  const isInput = (column: string) => reader.isInput(column) && !answers.some(({ name }) => name === column);
  return {
    ...table,
    columns,
    count,
    roles: { inputs: columns.filter(isInput), answers },
    notes: [reader.note, ...table.notes, ...notes],
    async *rows() {
      for await (const { line, values, ...reading } of readings(table, reader)) {
        const added: [string, Json][] = [
          ...newInputs.map((name): [string, Json] => [name, reading.inputs?.[name] ?? null]),
          ...written.map((question): [string, Json] => [columnOf(question.name), question.answerIn(reading)]),
        ];
        yield { line, values: { ...values, ...Object.fromEntries(added) } };
      }
    },
  };
}

/** Reads every row once, since an input or a question may first appear in the last. */
async function survey(table: Table, reader: ExportReader) {
  const inputs = new Set<string>();
  const questions = new Map<string, Question>();
  const remarks = new Map<string, number>();
  const remark = (text: string) => remarks.set(text, (remarks.get(text) ?? 0) + 1);
  let count = 0;
  for await (const reading of readings(table, reader)) {
    count++;
    if (reading.remark) remark(reading.remark);
    for (const name of Object.keys(reading.inputs ?? {})) inputs.add(name);
    for (const name of new Set(reading.answers.map(([question]) => question))) {
      const question = questions.get(name) ?? new Question(name);
      questions.set(name, question);
      const outcome = question.add(reading);
      if (outcome === 'split')
        remark(`annotators differ on ${excerpt(name)}, and the commonest answer was taken`);
      if (outcome === 'tied') remark(`annotators are evenly split on ${excerpt(name)}, which was left empty`);
    }
    if (inputs.size + questions.size > FILE_LIMITS.columns) throw tooManyColumns(table.path);
  }
  const notes = [...remarks].map(([text, rows]) => `In ${counted(rows, 'row')}, ${text}.`);
  if (count < table.count)
    notes.unshift(
      `Joined ${counted(table.count - count, 'row')} to the one above, as answers about the same text.`,
    );
  return { inputs: [...inputs], questions: [...questions.values()], count, notes };
}

async function* readings(table: Table, reader: ExportReader): AsyncGenerator<Row & Reading> {
  let held: (Row & Reading) | undefined;
  for await (const row of table.rows()) {
    const next = { ...row, ...readRow(table, reader, row) };
    if (held && reader.sameText?.(held.values, row.values)) held.answers.push(...next.answers);
    else {
      if (held) yield held;
      held = next;
    }
  }
  if (held) yield held;
}

function readRow(table: Table, reader: ExportReader, { line, values }: Row): Reading {
  try {
    return reader.read(values);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(error.code, `${locate(table, line)}: ${error.message}`);
  }
}
