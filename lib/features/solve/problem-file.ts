import { InputError } from '../../errors.ts';
import { type ColumnOptions, chooseColumns } from '../../files/columns.ts';
import { isIdName, nameKey } from '../../files/names.ts';
import {
  cellText,
  excerpt,
  inputOf,
  isBlank,
  isNumeric,
  listOf,
  type Row,
  type Table,
} from '../../files/row.ts';
import { openTable } from '../../files/table.ts';
import type { Problem, ProblemName } from '../../lwt/problems/problem.ts';
import { readAnswer } from '../../lwt/problems/score.ts';
import { counted } from '../../text/layout.ts';

/** Column names, best first. The last ones are those in the kNoT authors' files. */
const QUERY_NAMES = ['query', 'question', 'problem', 'input', 'prompt', 'expression', 'text', 'unsorted'];
const ANSWER_NAMES = ['answer', 'expected', 'target', 'output', 'result', 'label', 'sorted', 'intersection'];
const SET_NAMES = ['set1', 'set2'];

/** Reads queries with their right answers. Every row is checked, so that no fault is found after money is spent. */
export async function readProblems(path: string, name: ProblemName | undefined, options: ColumnOptions = {}) {
  const given = [...(options.textColumns ?? []), ...(options.labelColumn ? [options.labelColumn] : [])];
  const expect = [...given, ...QUERY_NAMES, ...ANSWER_NAMES, ...SET_NAMES];
  const table = await openTable(path, { header: options.header, expect });
  const rows: Row[] = [];
  for await (const row of table.rows()) rows.push(row);
  const { queryColumns, answerColumn, notes } = await columnsOf(table, rows, options);

  const answered = rows.filter(({ values }) => !isBlank(values[answerColumn]));
  if (answered.length === 0) {
    const message = `${path}: ${excerpt(answerColumn)} is empty in every row. Fill in some answers, or choose another column with --label-column.`;
    throw new InputError('missing_answer', message);
  }
  if (answered.length < rows.length)
    notes.push(`Left out ${counted(rows.length - answered.length, 'row')} with no answer.`);

  const problems = answered.map(({ line, values }): Problem => {
    const fault = (code: string, message: string) =>
      new InputError(code, `${path}, ${table.unit} ${line}: ${message}`);
    const blank = queryColumns.find((column) => isBlank(values[column]));
    if (blank !== undefined)
      throw fault('missing_query', `${excerpt(blank)} is empty. Fill it in or remove the row.`);
    const answer = cellText(values[answerColumn]).trim();
    if (name !== undefined && readAnswer(name, answer) === undefined) {
      const fix = 'Check the task, or choose the column of answers with --label-column.';
      throw fault('invalid_answer', `${excerpt(answer)} cannot be an answer to ${name}. ${fix}`);
    }
    const query =
      name === undefined
        ? inputOf(values, queryColumns)
        : queryColumns.map((column) => cellText(values[column]).trim()).join(' ');
    return { query, answer };
  });

  const repeats = problems.length - new Set(problems.map(({ query }) => query)).size;
  if (repeats > 0) notes.push(`Kept ${counted(repeats, 'row')} with the same query as an earlier one.`);
  const columns = { textColumns: queryColumns, labelColumn: answerColumn };
  return { problems, table, ...columns, notes: [...table.notes, ...notes] };
}

async function columnsOf(table: Table, rows: Row[], options: ColumnOptions) {
  const { queries, answer } = table.named ? byName(table) : byPosition(table, rows);
  const textColumns = options.textColumns?.length ? options.textColumns : queries;
  const labelColumn = options.labelColumn ?? answer;
  if (textColumns.length === 0 || labelColumn === undefined) {
    const [role, flag] = textColumns.length === 0 ? ['query', 'text'] : ['answer', 'label'];
    throw new InputError(
      `no_${role}_column`,
      `${table.path}: cannot tell which of ${listOf(table.columns)} holds the ${role}. Name the column "${role}", or pass --${flag}-column.`,
    );
  }
  const chosen = await chooseColumns(table, { textColumns, labelColumn }, true);
  const [queryColumns, answerColumn] = [chosen.textColumns, chosen.labelColumn ?? labelColumn];
  const unused = table.columns.filter(
    (column) => column !== answerColumn && !queryColumns.includes(column) && !isIdName(column),
  );
  const took = `Took ${listOf(queryColumns)} as the query and ${excerpt(answerColumn)} as the answer.`;
  return { queryColumns, answerColumn, notes: table.named && unused.length === 0 ? [] : [took] };
}

function byName({ columns }: Table) {
  const find = (names: string[]) => names.flatMap((name) => columns.filter((one) => nameKey(one) === name));
  const sets = find(SET_NAMES);
  return { queries: sets.length === 2 ? sets : find(QUERY_NAMES).slice(0, 1), answer: find(ANSWER_NAMES)[0] };
}

/** The query and then the answer, after any column of row numbers. */
function byPosition({ columns }: Table, rows: Row[]) {
  const [first = ''] = columns;
  const numbered = columns.length > 2 && rows.every(({ values }) => isNumeric(values[first]));
  const rest = columns.slice(numbered ? 1 : 0);
  // Two lists and their intersection, with no header, would otherwise pass for a query and its answer.
  const isClear = rest.slice(2).every((column) => rows.every(({ values }) => isNumeric(values[column])));
  return { queries: rest.slice(0, 1), answer: isClear ? rest[1] : undefined };
}
