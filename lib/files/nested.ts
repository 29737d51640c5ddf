import { isObject, type Json } from '../json.ts';
import { nestsDeeper } from './json-value.ts';
import { FILE_LIMITS } from './limits.ts';
import { nameKey } from './names.ts';
import type { Table, Values } from './row.ts';

const PYTHON_ITEM = /'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)"|(-?\d+(?:\.\d+)?)|None/g;

/** The list or object that a cell spells, as JSON or as Python prints a flat list. Any other cell is unchanged. */
export function unpacked(cell: Json | undefined): Json {
  if (typeof cell !== 'string' || !/^\s*[[{]/.test(cell)) return cell ?? null;
  try {
    const value = JSON.parse(cell);
    return nestsDeeper(value, FILE_LIMITS.nesting) ? cell : value;
  } catch {
    if (cell.length > FILE_LIMITS.labelCharacters) return cell;
    // NumPy puts no commas between the items.
    if (!/^\s*\[[\s,]*\]\s*$/.test(cell.replace(PYTHON_ITEM, ''))) return cell;
    return [...cell.matchAll(PYTHON_ITEM)].map(([, single, double, number]) =>
      number ? Number(number) : ((single ?? double)?.replace(/\\(['"\\])/g, '$1') ?? null),
    );
  }
}

export function listIn(cell: Json | undefined): Json[] {
  const value = unpacked(cell);
  return Array.isArray(value) ? value : [];
}

export function objectIn(cell: Json | undefined): Values {
  const value = unpacked(cell);
  return isObject(value) ? value : {};
}

export const objectsIn = (cell: Json | undefined): Values[] => listIn(cell).filter(isObject);

/** An object's fields as columns, as in `data.text`. */
export function fieldsOf(column: string, cell: Json | undefined): Values {
  const fields = Object.entries(objectIn(cell)).flatMap(([key, value]) =>
    isObject(value) ? Object.entries(fieldsOf(`${column}.${key}`, value)) : [[`${column}.${key}`, value]],
  );
  return Object.fromEntries(fields);
}

/** The value at a path such as `data.text` or `turns.0.text`. A key may be in any case, and may hold dots itself. */
function fieldAt(cell: Json | undefined, path: string[]): Json | undefined {
  if (path.length === 0) return cell;
  const parent = unpacked(cell);
  if (typeof parent !== 'object' || parent === null) return undefined;
  const entries = Object.entries(parent);
  for (let length = path.length; length > 0; length--) {
    const wanted = path.slice(0, length).join('.');
    const found =
      entries.find(([key]) => key === wanted) ?? entries.find(([key]) => nameKey(key) === nameKey(wanted));
    if (found) return fieldAt(found[1], path.slice(length));
  }
  return undefined;
}

/** Adds a column for each of the names that is the path of a nested field in some row. */
export async function withFields(table: Table, names: string[]): Promise<Table> {
  const keys = table.columns.map(nameKey);
  const paths = [...new Set(names)]
    .map((name) => ({ name, path: name.replace(/\[(\d+)\]/g, '.$1').split('.') }))
    .filter(({ name, path }) => path.length > 1 && !keys.includes(nameKey(name)));
  if (paths.length === 0) return table;
  const fieldsIn = (values: Values) =>
    paths.flatMap(({ name, path }) => {
      const value = fieldAt(values, path);
      return value === undefined ? [] : [[name, value] as const];
    });

  const found = new Set<string>();
  for await (const { values } of table.rows()) {
    for (const [name] of fieldsIn(values)) found.add(name);
    if (found.size === paths.length) break;
  }
  return {
    ...table,
    columns: [...table.columns, ...found],
    async *rows() {
      for await (const { line, values } of table.rows())
        yield { line, values: { ...values, ...Object.fromEntries(fieldsIn(values)) } };
    },
  };
}
