import { lstatSync, renameSync } from 'node:fs';
import { dirname, extname } from 'node:path';
import { InputError, messageOf, ThinkstepsError } from '../../errors.ts';
import { type Content, removeAbandoned, withDraft } from '../../write-whole.ts';
import { hashOf, isSameFile, stampOf, targetOf, whyUnwritable } from './paths.ts';
import type { FileRecords, Output, Written } from './records.ts';

/** A run that has something to save. */
export interface Saver extends Omit<Written, 'hash'> {
  inputs: string[];
  records: FileRecords;
}

export interface Saved {
  path: string;
  /** Set if the file that was asked for had to be left alone, so that `path` is beside it. */
  insteadOf?: { path: string; because: string };
  /** Where the file that was at `path` is now, if it was not ours. */
  backup?: string;
}

const CHANGED = 'it has changed since the run began';

export const cannotWrite = (path: string, because: string) =>
  new InputError('not_writable', `Cannot write ${path} because ${because}. Choose another path.`);

/** Why no result of a run with these inputs may be written at `target`. */
export async function whyRefused(target: string, inputs: string[]): Promise<string | undefined> {
  return inputs.some((input) => isSameFile(input, target)) ? 'it is also an input' : whyUnwritable(target);
}

/** What is at `target` now. `because` says why it must stay, and `foreign` that we did not write it. */
export async function inspect(target: string, began: Output['hash'], saver: Saver) {
  const refusal = await whyRefused(target, saver.inputs);
  if (refusal) return { because: refusal };
  const hash = await hashOf(target);
  if (hash === null) return {};
  const written = await saver.records.writtenAt(target);
  const ours = written?.hash === hash ? written : undefined;
  const expected = written?.runId === saver.runId ? written.hash : began;
  if (hash !== expected) return { hash, because: CHANGED };
  if (saver.missing > (ours?.missing ?? 0))
    return { hash, because: "this run's result has gaps, and the file may hold a better one" };
  return { hash, foreign: !ours };
}

/** `done.new.csv`, then `done.new-2.csv`, and so on. */
function nameBeside(target: string, tag: string, count: number): string {
  const extension = extname(target);
  return `${target.slice(0, target.length - extension.length)}.${tag}${count > 1 ? `-${count}` : ''}${extension}`;
}

const isFree = (path: string) => !lstatSync(path, { throwIfNoEntry: false });

function moveAside(target: string): string {
  let count = 1;
  while (!isFree(nameBeside(target, 'backup', count))) count++;
  renameSync(target, nameBeside(target, 'backup', count));
  return nameBeside(target, 'backup', count);
}

/** Moves a draft to `target`, or says why not. */
async function replace(
  draft: string,
  hash: string | null,
  target: string,
  began: Output['hash'],
  saver: Saver,
) {
  const stamp = stampOf(target);
  const found = await inspect(target, began, saver);
  const same = found.hash === hash;
  if (found.because) return same ? {} : { because: found.because };
  // Nothing is awaited from this last look to the rename.
  if (stampOf(target) !== stamp) return { because: CHANGED };
  let backup: string | undefined;
  try {
    backup = found.foreign && !same ? moveAside(target) : undefined;
    renameSync(draft, target);
  } catch (error) {
    if (backup) renameSync(backup, target);
    return { because: `it could not be replaced (${(error as NodeJS.ErrnoException).code})` };
  }
  await saver.records.setWritten(target, { hash, runId: saver.runId, missing: saver.missing });
  return { backup };
}

async function place(draft: string, target: string, output: Output, saver: Saver): Promise<Saved> {
  const hash = await hashOf(draft);
  const { because, backup } = await replace(draft, hash, target, output.hash, saver);
  if (!because) return { path: output.path, backup };
  for (let count = 1; ; count++) {
    const path = nameBeside(target, saver.missing > 0 ? 'partial' : 'new', count);
    const wasFree = isFree(path);
    const beside = await replace(draft, hash, path, null, saver);
    if (!beside.because) return { path, insteadOf: { path: output.path, because } };
    if (wasFree && isFree(path))
      throw new ThinkstepsError('write_failed', cannotWrite(path, beside.because).message);
  }
}

/**
 * The one way in which a user's file is written. It never replaces an input, a file that has changed since the run
 * began, or a result with one that has more gaps: the content then goes beside the file. Any other file that we
 * did not write is kept as a backup.
 */
export async function saveFile(
  output: Output,
  content: Content,
  saver: Saver,
  signal?: AbortSignal,
): Promise<Saved> {
  const target = await targetOf(output.path);
  // A draft that belongs to another user may not be ours to remove.
  await removeAbandoned(dirname(target)).catch(() => {});
  try {
    return await withDraft(target, content, (draft) => place(draft, target, output, saver), signal);
  } catch (cause) {
    if (!(cause instanceof Error && 'syscall' in cause)) throw cause;
    const message = `Cannot write ${output.path} (${messageOf(cause).replace(/,.*/s, '')}). Check that its folder exists and that the disk has room.`;
    throw new ThinkstepsError('write_failed', message, { cause });
  }
}
