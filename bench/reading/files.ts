import { stringify } from 'csv-stringify/sync';
import { strToU8, unzipSync, zipSync } from 'fflate';
import { parquetWriteBuffer } from 'hyparquet-writer';
import writeWorkbook from 'write-excel-file/node';

type Ticket = { id: number; text: string; label: string };

const TIME = '2025-03-04T10:15:00.000000Z';

const tickets = (count: number): Ticket[] =>
  Array.from({ length: count }, (_, id) => ({
    id,
    text: `Ticket ${id}: the café's printer, "number ${(id * 7919) % 1000}", does nothing when I print the monthly report.`,
    label: `class ${id % 20}`,
  }));

const lines = (write: (ticket: Ticket) => object) => (count: number) =>
  tickets(count)
    .map((ticket) => `${JSON.stringify(write(ticket))}\n`)
    .join('');
const list = (write: (ticket: Ticket) => object) => (count: number) =>
  JSON.stringify(tickets(count).map(write));
const csv = (rows: object[]) => stringify(rows, { header: true });
const workbook = (rows: (string | number)[][]) => writeWorkbook(rows).toBuffer();

/** For each file's name, its content with a given number of labelled rows. */
export const FILES: Record<string, (count: number) => string | Uint8Array | Promise<Uint8Array>> = {
  'rows.csv': (count) => csv(tickets(count)),
  'rows.jsonl': lines((ticket) => ticket),
  'rows.json': list((ticket) => ticket),
  'rows.xlsx': (count) => workbook([['id', 'text', 'label'], ...tickets(count).map(Object.values)]),
  'rows.parquet': (count) => {
    const column = (name: 'text' | 'label') => ({ name, data: tickets(count).map((ticket) => ticket[name]) });
    return new Uint8Array(parquetWriteBuffer({ columnData: [column('text'), column('label')] }));
  },
  'label-studio.json': list(({ id, text, label }) => {
    const result = [{ from_name: 'topic', to_name: 'text', type: 'choices', value: { choices: [label] } }];
    return { id, annotations: [{ id, completed_by: 1, result, created_at: TIME }], data: { text } };
  }),
  'label-studio.csv': (count) =>
    csv(
      tickets(count).map(({ id, text, label }) => ({
        annotation_id: id,
        annotator: 1,
        created_at: TIME,
        id,
        lead_time: 3.2,
        text,
        topic: label,
      })),
    ),
  'doccano.jsonl': lines(({ id, text, label }) => ({ id, text, label: [label], Comments: [] })),
  'argilla.json': list(({ id, text, label }) => ({
    id,
    fields: { text },
    suggestions: {},
    responses: { topic: [{ value: label, user_id: 'u1' }] },
    status: 'completed',
  })),
  'prodigy.jsonl': lines(({ id, text, label }) => ({
    text,
    _input_hash: id,
    accept: [label],
    answer: 'accept',
  })),
  'qualtrics.csv': (count) =>
    stringify([
      ['StartDate', 'EndDate', 'ResponseId', 'Q1', 'Topic'],
      ['Start Date', 'End Date', 'Response ID', 'What happened?', 'Topic'],
      ['startDate', 'endDate', '_recordId', 'QID1', 'QID2'].map((id) => `{"ImportId":"${id}"}`),
      ...tickets(count).map(({ id, text, label }) => [TIME, TIME, `R_${id}`, text, label]),
    ]),
};

/** A small workbook whose rows all refer to one stored text of 30,000 characters, with CRLFs in it. */
export async function sharedTextWorkbook(count: number): Promise<Uint8Array> {
  const parts = unzipSync(await workbook(Array(count).fill(['x'])));
  const text = 'One line&#13;&#10;'.repeat(3000);
  return zipSync({ ...parts, 'xl/sharedStrings.xml': strToU8(`<sst><si><t>${text}</t></si></sst>`) });
}
