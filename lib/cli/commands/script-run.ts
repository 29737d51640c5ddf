import { InputError } from '../../errors.ts';
import { readTextFile } from '../../files/text.ts';
import { type ColumnFlags, fileFrom, type ModelFlags } from '../options.ts';
import type { Outcome } from '../outcome.ts';
import { submit } from '../submit.ts';

interface Flags extends ModelFlags, ColumnFlags {
  input?: string;
  inputFile?: string;
  rows?: string;
  set?: string[];
  out?: string;
}

function assignment(text: string): [string, string] {
  const equals = text.indexOf('=');
  if (equals < 1) throw new InputError('usage', `Cannot read --set ${text}. Write NAME=VALUE.`);
  return [text.slice(0, equals).trim(), text.slice(equals + 1)];
}

export async function run(path: string, flags: Flags): Promise<Outcome> {
  const { inputFile, rows, out } = flags;
  const input = inputFile === undefined ? flags.input : await readTextFile(inputFile);
  if (out !== undefined && rows === undefined)
    throw new InputError('usage', '--out goes with --rows. One answer is printed.');
  const inputs = {
    ...Object.fromEntries(flags.set?.map(assignment) ?? []),
    ...(input !== undefined && { input }),
  };
  const request = {
    command: 'script run',
    script: await readTextFile(path),
    inputs,
    rows: rows === undefined ? undefined : fileFrom(rows, flags),
  } as const;
  return submit(request, flags, { reads: [path, rows, inputFile], result: 'rows', writes: [out] });
}
