import { constants } from 'node:os';
import { sep } from 'node:path';
import type { Client } from '../client/client.ts';
import type { RunReport } from '../client/read.ts';
import { allRows, resultText } from '../client/result-files.ts';
import { messageOf } from '../errors.ts';
import { isFragile } from '../files/formula-guard.ts';
import { targetOf } from '../files/write/paths.ts';
import type { Output, RunFiles } from '../files/write/records.ts';
import { encodeRows, rowFormatOf } from '../files/write/rows.ts';
import { cannotWrite, inspect, type Saved, type Saver, saveFile } from '../files/write/save.ts';
import type { Content } from '../write-whole.ts';
import { EXIT } from './outcome.ts';
import { openRecords } from './outputs.ts';
import { say } from './terminal.ts';
import { viewOf } from './views/index.ts';

interface Saving {
  saved: Saved[];
  /** Set if any output could not be written. */
  failure?: { message: string; exitCode: number };
}

function saverOf(report: RunReport, { inputs = [] }: RunFiles): Saver {
  const missing = viewOf(report.result.kind).missing?.(report) ?? (report.status === 'succeeded' ? 0 : 1);
  return { runId: report.runId, missing, inputs, records: openRecords() };
}

/** Throws if a result that is already in hand would have to be saved beside a file and not in it. */
export async function checkReplaceable(report: RunReport, files: RunFiles): Promise<void> {
  for (const { path, hash } of files.outputs) {
    const { because } = await inspect(await targetOf(path), hash, saverOf(report, files));
    if (because) throw cannotWrite(path, because);
  }
}

/** A run's steps, script, rows or report, if it has any yet. */
async function contentOf(client: Client, report: RunReport, path: string): Promise<Content | undefined> {
  const { runId, result } = report;
  if (!viewOf(result.kind).hasRows?.(result)) return resultText(report, path);
  const format = rowFormatOf(path);
  let watching = format === '.csv' || format === '.tsv';
  const rows = await allRows(async (asked) => {
    const page = await client.rows(runId, asked);
    if (watching && warnIfFragile(page.rows, path)) watching = false;
    return page;
  });
  return encodeRows(format, rows);
}

async function baselineOf(
  client: Client,
  { runId, status, result }: RunReport,
): Promise<Content | undefined> {
  if (status !== 'succeeded') return undefined;
  if (!viewOf(result.kind).gateFailed?.(result)) {
    const { formatSaved } = await import('../features/experiment/saved-baseline.ts');
    return formatSaved(await client.baseline(runId));
  }
  say('The gate failed, so no baseline is saved. To accept the change, save one without --baseline.');
  return undefined;
}

function warnIfFragile(rows: object[], path: string): boolean {
  const cell = rows.flatMap(Object.values).find((value) => typeof value === 'string' && isFragile(value));
  if (cell)
    say(`A spreadsheet would change cells of ${path} such as "${cell}". To edit them in one, write .xlsx.`);
  return cell !== undefined;
}

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** The first signal gives up the write, which removes its draft. The second does not wait. */
function abortOnSignal() {
  const abort = new AbortController();
  const onSignal = (name: NodeJS.Signals) => {
    if (abort.signal.aborted) process.exit(abort.signal.reason);
    abort.abort(128 + constants.signals[name]);
  };
  for (const name of SIGNALS) process.on(name, onSignal);
  return {
    signal: abort.signal,
    stop() {
      for (const name of SIGNALS) process.off(name, onSignal);
    },
  };
}

const shortened = (path: string) =>
  path.startsWith(process.cwd() + sep) ? path.slice(process.cwd().length + 1) : path;

function announce({ path, insteadOf, backup }: Saved): Saved {
  const saved = { path: insteadOf ? shortened(path) : path, insteadOf, backup: backup && shortened(backup) };
  if (insteadOf) {
    say(
      `warning: ${shortened(insteadOf.path)} is left alone because ${insteadOf.because}. The result is in ${saved.path}.`,
    );
  }
  if (backup)
    say(`The earlier ${shortened(path)} may hold someone's edits, so it is kept as ${saved.backup}.`);
  return saved;
}

/** Writes a run's result to each of its outputs. One that fails does not stop the others. */
export async function saveResult(client: Client, report: RunReport, files: RunFiles): Promise<Saving> {
  const saver = saverOf(report, files);
  const { signal, stop } = abortOnSignal();
  const saved: Saved[] = [];
  const faults: string[] = [];
  async function save(output: Output) {
    const content = await (output.holds
      ? baselineOf(client, report)
      : contentOf(client, report, output.path));
    if (content !== undefined) saved.push(announce(await saveFile(output, content, saver, signal)));
  }
  for (const output of files.outputs) {
    await save(output).catch((cause) =>
      faults.push(signal.aborted ? `Interrupted, so ${output.path} was not written.` : messageOf(cause)),
    );
  }
  stop();
  if (faults.length === 0) return { saved };
  const message = `${faults.join(' ')} Nothing is lost: thinksteps runs export ${report.runId} --out FILE`;
  return { saved, failure: { message, exitCode: signal.aborted ? signal.reason : EXIT.failed } };
}
