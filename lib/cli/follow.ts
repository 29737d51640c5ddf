import type { Connected } from '../client/index.ts';
import type { RunReport, RunSummary } from '../client/read.ts';
import { followEvents } from '../engine/events.ts';
import { messageOf } from '../errors.ts';
import type { RunFiles } from '../files/write/records.ts';
import { formatUsd } from '../models/cost.ts';
import { counted, paragraphs } from '../text/layout.ts';
import { sleep } from '../time.ts';
import { EXIT, type Outcome } from './outcome.ts';
import { rememberFiles } from './outputs.ts';
import { saveResult } from './save-result.ts';
import { isDownloading, say, showStatus } from './terminal.ts';
import { Narrator } from './views/events.ts';
import { endingOf, reportText, viewOf } from './views/index.ts';
import { ProgressMeter } from './views/progress.ts';

const POLL_MS = { local: 200, remote: 1000 };
/** An experiment's cells send no events, so their progress is asked for, which reads every cell. */
const CELLS_POLL_MS = 3000;
/** A pipe gets no bar, but a line after this long with no output. The wait then doubles, so a day takes a dozen lines. */
const FIRST_QUIET_MS = 15_000;

/** The first Ctrl-C lets the calls in flight be stored. The second does not wait. */
function cancelOnSignal(client: Connected, runId: string): () => void {
  let asked = false;
  const onSignal = () => {
    if (asked) process.exit(130);
    asked = true;
    say('Cancelling. The calls in flight are paid for, so they are waited for; Ctrl-C again quits now.');
    client.cancel(runId).catch((error) => say(`error: ${messageOf(error)}`));
  };
  process.on('SIGINT', onSignal).on('SIGTERM', onSignal);
  return () => process.off('SIGINT', onSignal).off('SIGTERM', onSignal);
}

async function narrate(client: Connected, { runId, resumes }: RunSummary): Promise<void> {
  const news = followEvents((after) => client.events(runId, { after }));
  const [narrator, meter] = [new Narrator(), new ProgressMeter()];
  const drained = new AbortController();
  const draining = client.drain?.().finally(() => drained.abort());
  let [lastSaid, quietMs] = [Date.now(), FIRST_QUIET_MS];
  let cellsDue = Number.POSITIVE_INFINITY;
  for (let running = true; running; ) {
    await sleep(client.drain ? POLL_MS.local : POLL_MS.remote, drained.signal).catch(() => {});
    const { status, cost, ...now } = await client.status(runId);
    running = status === 'running' && now.resumes === resumes;
    if (!running) await draining;
    const events = await news();
    for (const event of events) meter.add(event);
    if (running && (Date.now() >= cellsDue || events.some(({ type }) => type === 'grid'))) {
      const { done, of } = await client.progress(runId);
      meter.add({ type: 'progress', stage: 'Cells', done, of });
      cellsDue = Date.now() + CELLS_POLL_MS;
    }
    const lines = events.flatMap((event) => narrator.describe(event) ?? []);
    const stage = meter.read(Date.now());
    const spent = `${counted(cost.calls, 'call')}, ${formatUsd(cost.usd)} of ${formatUsd(cost.budget)}`;
    const progress = stage ? `${stage.text}; ${spent}` : spent;
    if (!process.stderr.isTTY && running && lines.length === 0 && Date.now() - lastSaid > quietMs) {
      lines.push(progress);
      quietMs *= 2;
    }
    if (lines.length > 0) lastSaid = Date.now();
    for (const line of lines) say(line);
    if (!isDownloading()) showStatus(running ? `${stage?.bar ?? ''} ${progress}`.trim() : '');
  }
}

/** An outage never exits with the gate's status, which says that something regressed. */
export function exitCodeOf({ status, outcome, result }: RunReport): number {
  if (outcome === 'outage') return EXIT.failed;
  if (status !== 'succeeded') return status === 'stopped' ? EXIT.stopped : EXIT.failed;
  return viewOf(result.kind).gateFailed?.(result) ? EXIT.gate : EXIT.done;
}

/** Whoever resumed the run writes its result, so that a file has one writer. */
function takenOver(report: RunReport): Outcome {
  const { runId } = report;
  const message = `Run ${runId} was cancelled or stopped, and then resumed elsewhere, so nothing is written here. To see how it goes: thinksteps runs show ${runId}`;
  const json = { ...report, error: { code: 'resumed_elsewhere', message } };
  return { json, text: '', complaint: `error: ${message}`, exitCode: EXIT.failed };
}

/** Shows a run as it goes, then writes and reports what it has, finished or not. */
export async function follow(client: Connected, run: RunSummary, files: RunFiles): Promise<Outcome> {
  const { runId, models } = run;
  const stopListening = cancelOnSignal(client, runId);
  const roles = Object.entries(models).map(([key, id]) => `${key.split(':')[0]} ${id}`);
  say(`Run ${runId}: ${roles.join(', ')}`);
  await rememberFiles(runId, files);
  await narrate(client, run).finally(stopListening);

  const report = await client.get(runId);
  if (report.resumes !== run.resumes) return takenOver(report);
  // A full home cannot record a partial file as ours, and the resume would then refuse to replace it.
  const outputs = report.error?.code === 'store_full' ? [] : files.outputs;
  const { saved, failure } = await saveResult(client, report, { ...files, outputs });
  const paths = saved.map(({ path }) => path);
  const [json, text] = [{ ...report, saved }, reportText(report, paths)];
  if (!failure) return { json, text, complaint: endingOf(report), exitCode: exitCodeOf(report) };
  const { message, exitCode } = failure;
  return {
    json: { ...json, error: { code: 'not_writable', message } },
    text,
    complaint: paragraphs(endingOf(report), `error: ${message}`),
    exitCode,
  };
}
