import { z } from 'zod';
import { InputError } from '../errors.ts';
import { nameKey } from './names.ts';
import { cellText } from './row.ts';
import { readSettingsFile } from './settings-file.ts';
import { openTable } from './table.ts';

const text = z.union([z.string(), z.number().transform(String)]);
const ClassesFile = z.union([
  z.array(text).transform((labels) => labels.map((label) => [label, ''] as const)),
  z.record(z.string(), text).transform((classes) => Object.entries(classes)),
]);

const FORM = 'A classes file is a list of names, or one "name: description" for each class.';

async function readPairs(path: string): Promise<(readonly [string, string])[]> {
  if (/\.(ya?ml|json)$/i.test(path)) {
    return readSettingsFile(path, ClassesFile, { code: 'invalid_classes', form: FORM, empty: '' });
  }
  const table = await openTable(path, { expect: ['label', 'class', 'name', 'description'] }).catch(
    (error) => {
      if (error instanceof InputError && error.code === 'no_rows') return undefined;
      throw error;
    },
  );
  if (!table) return [];
  const [first = '', second = ''] = table.columns;
  const swapped = second !== '' && /^(?:description|definition|meaning)s?$/.test(nameKey(first));
  const [name, description] = swapped ? [second, first] : [first, second];
  if (table.columns.length > 2) {
    throw new InputError(
      'invalid_classes',
      `${path} has ${table.columns.length} columns. Keep two: the class, and its description.`,
    );
  }
  const pairs: [string, string][] = [];
  for await (const { values } of table.rows())
    pairs.push([cellText(values[name]), cellText(values[description])]);
  return pairs;
}

/** Each class's description, which may be empty: from YAML or JSON, or from a table of one or two columns. */
export async function readClassesFile(path: string): Promise<Record<string, string>> {
  const pairs = (await readPairs(path)).map(([label, description]) => [label.trim(), description.trim()]);
  if (pairs.length === 0) throw new InputError('invalid_classes', `${path} is empty. ${FORM}`);
  const twice = pairs.find(([label], i) => pairs.findIndex(([other]) => other === label) !== i);
  if (twice)
    throw new InputError('invalid_classes', `${path} names "${twice[0]}" twice. Name each class once.`);
  return Object.fromEntries(pairs);
}
