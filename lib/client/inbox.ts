/** Answers each file that is dropped in `inbox/PROCEDURE/` with one run, and writes what came of it to `outbox/`. */
import { extname } from 'node:path/posix';
import { digest } from '../digest.ts';
import type { Host } from '../engine/host.ts';
import { startOnce } from '../engine/idempotency.ts';
import { itemsOf } from '../engine/items.ts';
import type { ModelSetup } from '../engine/prepare.ts';
import { findRun } from '../engine/run.ts';
import { beginRun, newRunId } from '../engine/start.ts';
import { forgetStart } from '../engine/unfinished-starts.ts';
import { InputError } from '../errors.ts';
import type { RunRequest } from '../features/index.ts';
import { localTimer } from '../features/nightly/timer.ts';
import { type Dropped, type Folders, INBOX, type Inbox, OUTBOX } from '../features/serving/inboxes.ts';
import { UPLOAD_LIMITS } from '../files/uploads.ts';
import { encodeRows, type RowFormat } from '../files/write/rows.ts';
import { needProcedure } from '../procedures/stored.ts';
import type { Content } from '../write-whole.ts';
import { longWork } from './long-work.ts';
import { allRows } from './result-files.ts';
import { runService } from './service.ts';

const FORMAT = 1;

/** Has an item for each file that got a run or a refusal. It outlives the run, so a late event starts no other. */
const DROPS = 'drops';
/** Longer than a queue keeps an event. */
const REMEMBERED_MS = 15 * 24 * 3600_000;
const FORGOTTEN_AT_A_TIME = 4;

interface Taken {
  format: typeof FORMAT;
  /** Absent if the file was refused. */
  runId?: string;
  at: number;
}

/** An item of the run. `delivered` counts its executions as far as the last whose outcome was written. */
interface Origin {
  file: string;
  procedure: { name: string; version: number };
  delivered?: number;
}

/** Refusals that pass with time. */
const PASSING = new Set(['daily_ceiling_reached', 'start_in_progress']);
/** By the dropped file's extension. Any other gets JSON Lines. */
const WRITTEN_AS: Record<string, RowFormat> = { '.csv': '.csv', '.tsv': '.tsv', '.xlsx': '.csv' };

export function inboxService(host: Host, setup: ModelSetup, inboxes: Inbox[], folders: Folders) {
  const { store } = host;
  const client = runService(host, { ...setup, pathOf: async (file) => file });
  const originOf = (runId: string) => itemsOf(store, runId).item<Origin>('origin');

  /** Each drop has names of its own, so no result replaces another's. */
  const write = (file: string, name: string, content: Content) =>
    folders.write(`${OUTBOX}${file.slice(INBOX.length)}/${name}`, content);
  const report = (file: string, id: string, facts: object) =>
    write(file, `${id}.report.json`, `${JSON.stringify({ version: FORMAT, file, ...facts }, null, 2)}\n`);

  async function start(file: Dropped, inbox: Inbox, runId: string, startKey: string): Promise<void> {
    const { procedure: name, budget, ...columns } = inbox;
    const { version, kind } = (await needProcedure(store, name)).version;
    if (file.bytes > UPLOAD_LIMITS.bytes)
      throw new InputError(
        'file_too_large',
        `${file.key} is over ${UPLOAD_LIMITS.bytes / 1e6} MB. Split it.`,
      );
    const path = await folders.fetch(file);
    const [data, common] = [
      { file: path, ...columns },
      { procedure: name, version, budget },
    ];
    const request: RunRequest =
      kind === 'steps'
        ? { command: 'classify', data, ...common }
        : { command: 'script run', rows: data, ...common };
    const reading = {
      pathOf: async () => path,
      withoutPaths: (text: string) => text.split(path).join(file.key),
    };
    const { command, settings } = await longWork(host, { ...setup, ...reading }, localTimer)
      .save(request, runId)
      .catch(async (error) => {
        // Nothing is stored yet. A file may wait through many tries, and each would leave a note.
        if (error instanceof InputError && PASSING.has(error.code)) await forgetStart(store, runId);
        throw error;
      });
    await originOf(runId).put({ file: file.key, procedure: { name, version } });
    await beginRun(host, command, { ...settings, startKey }, runId);
  }

  /** Writes the outcome of a run that a file started. Gives false if it is still running. */
  async function deliver(runId: string): Promise<boolean> {
    const origin = await originOf(runId).get();
    const record = origin && (await findRun(store, runId));
    if (!origin || !record || record.deleting || origin.delivered === record.epoch) return true;
    if ((await client.status(runId)).status === 'running') return false;
    const run = await client.get(runId);
    if (run.status === 'running') return false;

    const { file, procedure } = origin;
    const format = WRITTEN_AS[extname(file).toLowerCase()] ?? '.jsonl';
    // Half a file could pass for the whole. A resume finishes it, and comes here again.
    const rows = run.status === 'succeeded' ? runId + format : undefined;
    if (rows) await write(file, rows, encodeRows(format, await allRows((page) => client.rows(runId, page))));
    await report(file, runId, { procedure, rows, ...run });
    await originOf(runId).update((now) => now && { ...now, delivered: 1 + (run.resumes ?? 0) });
    return true;
  }

  async function forgetOldDrops(): Promise<void> {
    let left = FORGOTTEN_AT_A_TIME;
    for await (const { id, value } of store.list<Taken>(DROPS)) {
      if (value.at > Date.now() - REMEMBERED_MS || left-- === 0) return;
      await store.delete({ partition: DROPS, id });
    }
  }

  /**
   * Starts a file's run if it has none, and writes its outcome if it has ended. It is safe to repeat, and should be
   * repeated while it gives false: the file is waiting for room under the day's ceiling, or its run is going.
   */
  async function take(file: Dropped): Promise<boolean> {
    const inbox = inboxes.find(({ procedure }) => file.key.startsWith(`${INBOX}${procedure}/`));
    if (!inbox || file.key.endsWith('/')) return true;
    const id = newRunId(file.droppedAt, digest([file.key, file.version]));
    const key = { partition: DROPS, id };
    let taken = (await store.get<Taken>(key))?.value;
    if (!taken) {
      taken = { format: FORMAT, at: Date.now() };
      try {
        const once = { key: `${DROPS}#${id}`, request: id };
        taken.runId = await startOnce(store, once, (runId, startKey) => start(file, inbox, runId, startKey));
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        const { code, message } = error;
        if (PASSING.has(code)) return false;
        await report(file.key, id, { status: 'refused', error: { code, message } });
      }
      await store.put(key, taken);
      await forgetOldDrops();
    }
    return taken.runId === undefined || deliver(taken.runId);
  }

  return { take, deliver };
}
