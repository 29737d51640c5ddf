/** Procedures that are kept under a name. A version never changes; the name's record says which one answers. */
import { z } from 'zod';
import { InputError } from '../errors.ts';
import type { Key, Store } from '../store/store.ts';

export const PROCEDURE_FORMAT = 1;
export const PROCEDURES = 'procedures';

/** Plain enough for a URL and for a folder in a bucket. */
const NAME = /^[A-Za-z0-9][\w-]{0,63}$/;

export const VersionNumber = z.number().int().min(1).max(999_999_999);

export const Version = z.object({
  version: z.number().int(),
  kind: z.enum(['steps', 'script']),
  /** Names its content, so equal versions have the same one. */
  digest: z.string(),
  student: z.string(),
  teacher: z.string().optional(),
  createdAt: z.string(),
});
export type Version = z.infer<typeof Version>;

/** All that decides a version's answers. It has `steps` or `script`. */
export interface Content {
  /** A steps file, as it was published. */
  steps?: Record<string, unknown>;
  script?: string;
  student: string;
  teacher?: string;
  prices?: string[];
  confidence?: boolean;
  unsure?: 'teacher' | 'blank';
}

/** Its format covers all of the procedure's items. */
export interface ProcedureRecord {
  format: typeof PROCEDURE_FORMAT;
  name: string;
  current: Version;
  /** In dollars. It belongs to the name, so a rollback does not change it. */
  dailyBudget: number;
  updatedAt: string;
}

export const recordKey = (name: string): Key => ({ partition: PROCEDURES, id: name });
/** Holds a procedure's versions, their contents and the answers that were kept. */
export const partitionFor = (name: string): string => `procedure#${name}`;
export const VERSION_PREFIX = 'version#';
export const versionKey = (name: string, version: number): Key => ({
  partition: partitionFor(name),
  id: VERSION_PREFIX + String(version).padStart(9, '0'),
});
export const contentKey = (name: string, digest: string): Key => ({
  partition: partitionFor(name),
  id: `content#${digest}`,
});

export const isProcedureName = (name: string): boolean => NAME.test(name);

export function checkProcedureName(name: string): void {
  if (isProcedureName(name)) return;
  const fix = 'Use up to 64 letters, digits, hyphens and underscores.';
  throw new InputError('invalid_procedure', `"${name}" cannot name a procedure. ${fix}`);
}

export const noProcedure = (name: string) =>
  new InputError(
    'procedure_not_found',
    `There is no procedure "${name}". "thinksteps procedures list" shows them.`,
  );

export function checkFormat(record: ProcedureRecord): ProcedureRecord {
  if (record.format <= PROCEDURE_FORMAT) return record;
  const message = `Procedure ${record.name} was published by a newer thinksteps. Upgrade to use it.`;
  throw new InputError('procedure_too_new', message);
}

export async function findProcedure(store: Store, name: string): Promise<ProcedureRecord | undefined> {
  const item = isProcedureName(name) ? await store.get<ProcedureRecord>(recordKey(name)) : undefined;
  return item && checkFormat(item.value);
}

/** A procedure's record, with one of its versions: by default the one that answers. */
export async function needProcedure(store: Store, name: string, number?: number) {
  const record = await findProcedure(store, name);
  if (!record) throw noProcedure(name);
  if (number === undefined || number === record.current.version) return { record, version: record.current };
  const version = (await store.get<Version>(versionKey(name, number)))?.value;
  if (version) return { record, version };
  const message = `Procedure ${name} has no version ${number}. "thinksteps procedures show ${name}" lists them.`;
  throw new InputError('version_not_found', message);
}

export async function contentOf(store: Store, name: string, { digest }: Version): Promise<Content> {
  const item = await store.get<Content>(contentKey(name, digest));
  if (!item) throw noProcedure(name);
  return item.value;
}
