import { parse } from 'yaml';
import { z } from 'zod';
import { InputError, messageOf } from '../errors.ts';
import { isObject } from '../json.ts';
import { readTextFile } from './text.ts';

/** Removes what pasting from a page or a chat adds: a code fence, no-break spaces, `//` lines. Line numbers stay. */
function unpasted(text: string): string {
  const isJson = /^\s*(```\w*\s*)?(\/\/.*\s*)*\{/.test(text);
  return text
    .replace(/^(\s*)```\w*(\n.*\n)```\s*$/s, '$1$2')
    .replace(/^[ \u00a0-]*(?:"?[\w.-]+"?:\u00a0)?/gm, (start) => start.replaceAll('\u00a0', ' '))
    .replace(/^[ \t]*\/\/.*$/gm, (line) => (isJson ? '' : line));
}

interface FileKind {
  code: string;
  /** Describes a correct file, at the end of an error. */
  form: string;
  /** The value of a key that has none. By default the key is left out. */
  empty?: string;
  /** The latest version of the file that can be read. Default: 1. */
  newest?: number;
}

/** Adds the keys that a nested map takes to an error about it. Those of the file itself are in its `form`. */
const withKeys: z.core.$ZodErrorMap = (issue) => {
  if (!(issue.inst instanceof z.ZodObject) || !issue.path?.length) return undefined;
  const fault =
    issue.code === 'unrecognized_keys' ? `Unrecognized key: "${issue.keys.join('", "')}"` : 'Expected a map';
  return `${fault}. It takes ${Object.keys(issue.inst.shape).join(', ')}.`;
};

/** Reads a YAML or JSON file that people edit, and names each field that is wrong. */
export async function readSettingsFile<T>(path: string, schema: z.ZodType<T>, kind: FileKind): Promise<T> {
  const value = await parseSettingsFile(path, kind);
  return dataOf(await schema.safeParseAsync(value ?? {}, { error: withKeys }), value, path, kind);
}

/** Checks a file's content as `readSettingsFile` does. `path` is what its errors call it. */
export function checkSettings<T>(value: unknown, path: string, schema: z.ZodType<T>, kind: FileKind): T {
  checkVersion(value, path, kind);
  return dataOf(schema.safeParse(value ?? {}, { error: withKeys }), value, path, kind);
}

/** The file's value, of which only the version has been checked. */
export async function parseSettingsFile(path: string, kind: FileKind): Promise<unknown> {
  const { code, form, empty } = kind;
  const text = unpasted(await readTextFile(path));
  let value: unknown;
  try {
    // Pretty errors would quote the file, which could hold an API key by mistake.
    value =
      parse(text, (key, found) => (key === '' ? found : (found ?? empty)), {
        prettyErrors: false,
        logLevel: 'error',
      }) ?? undefined;
  } catch (error) {
    const [offset = 0] = (error as { pos?: number[] }).pos ?? [];
    const line = text.slice(0, offset).split('\n').length;
    throw new InputError(code, `${path}, line ${line}: ${messageOf(error)}.\n${form}`);
  }
  if (isObject(value) && typeof value.version === 'string' && /^\s*v?\d+(?:\.0)?\s*$/i.test(value.version))
    value.version = Number(value.version.replace(/v/i, ''));
  checkVersion(value, path, kind);
  return value;
}

function checkVersion(value: unknown, path: string, { code, newest = 1 }: FileKind): void {
  if (isObject(value) && typeof value.version === 'number' && value.version > newest) {
    const message = `${path} is version ${value.version}, from a newer thinksteps. Upgrade to read it.`;
    throw new InputError(code, message);
  }
}

function dataOf<T>(
  parsed: z.ZodSafeParseResult<T>,
  value: unknown,
  path: string,
  { code, form }: FileKind,
): T {
  if (parsed.success) return parsed.data;
  if (value === undefined) throw new InputError(code, `${path} is empty. ${form}`);
  const wrongFields = parsed.error.issues.map(
    (issue) => `  ${issue.path.join('.') || 'the file'}: ${issue.message}`,
  );
  throw new InputError(code, [`${path} cannot be used:`, ...wrongFields, form].join('\n'));
}
