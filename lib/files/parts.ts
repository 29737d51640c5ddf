import { InputError } from '../errors.ts';
import { nameKey } from './names.ts';
import { excerpt, listOf, type Source } from './row.ts';

/** Which of a file's lists or sheets to read: the one named after `#`, or else the only one that holds rows. */
export function choosePart(
  { path, part }: Source,
  noun: string,
  names: string[],
  withRows: string[],
): string {
  const [only = ''] = withRows;
  if (part === undefined && withRows.length <= 1) return only;
  if (part === undefined) {
    throw new InputError(
      'ambiguous_part',
      `${path} holds ${withRows.length} ${noun}s: ${listOf(withRows)}. Name one after "#", as in "${path}#${withRows.find((name) => name === 'train') ?? only}".`,
    );
  }
  const found = names.find((name) => name === part) ?? names.find((name) => nameKey(name) === nameKey(part));
  if (found !== undefined) return found;
  const fix = names.length > 0 ? `After "#", name one of ${listOf(names)}.` : `Leave out "#${part}".`;
  throw new InputError('unknown_part', `${path} has no ${noun} ${excerpt(part)}. ${fix}`);
}
