import type { Connected } from '../client/index.ts';
import type { RunReport, RunSummary } from '../client/read.ts';
import { followEvents } from '../engine/events.ts';
import { messageOf } from '../errors.ts';
import { formatUsd } from '../models/cost.ts';
import { counted } from '../text/layout.ts';
import { sleep } from '../time.ts';
import { EXIT, type Outcome } from './outcome.ts';
import { rememberOutputs, saveResult, wouldSpoil } from './outputs.ts';
import { say, showStatus } from './terminal.ts';
import { Narrator } from './views/events.ts';
import { endingOf, reportText, viewOf } from './views/index.ts';

const POLL_MS = { local: 200, remote: 1000 };
/** Without a terminal there is no status line, so progress is printed after this long with no output. */
const QUIET_MS = 30_000;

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

async function narrate(client: Connected, runId: string): Promise<void> {
  const news = followEvents((after) => client.events(runId, { after }));
  const narrator = new Narrator();
  const drained = new AbortController();
  const draining = client.drain?.().finally(() => drained.abort());
  let lastSaid = Date.now();
  for (let running = true; running; ) {
    await sleep(client.drain ? POLL_MS.local : POLL_MS.remote, drained.signal).catch(() => {});
    const { status, cost } = await client.status(runId);
    running = status === 'running';
    if (!running) await draining;
    const lines = (await news()).flatMap((event) => narrator.describe(event) ?? []);
    const spent = `${counted(cost.calls, 'call')}, ${formatUsd(cost.usd)} of ${formatUsd(cost.budget)}`;
    const progress = narrator.bar ? `${narrator.bar}; ${spent}` : spent;
    if (!process.stderr.isTTY && lines.length === 0 && Date.now() - lastSaid > QUIET_MS) lines.push(progress);
    if (lines.length > 0) lastSaid = Date.now();
    for (const line of lines) say(line);
    if (cost.calls > 0) showStatus(running ? progress : '');
  }
}

function exitCodeOf({ status, result }: RunReport): number {
  if (status !== 'succeeded') return status === 'stopped' ? EXIT.stopped : EXIT.failed;
  return viewOf(result.kind).gateFailed?.(result) ? EXIT.gate : EXIT.done;
}

/** Shows a run as it goes, then writes and reports what it has, finished or not. */
export async function follow(
  client: Connected,
  { runId, models }: RunSummary,
  outputs: string[],
): Promise<Outcome> {
  const stopListening = cancelOnSignal(client, runId);
  const roles = Object.entries(models).map(([key, id]) => `${key.split(':')[0]} ${id}`);
  say(`Run ${runId}: ${roles.join(', ')}`);
  await narrate(client, runId).finally(stopListening);

  const report = await client.get(runId);
  const saved: string[] = [];
  try {
    for (const path of outputs.filter((path) => !wouldSpoil(report, path))) {
      if (await saveResult(client, report, path)) saved.push(path);
    }
    rememberOutputs(runId, outputs);
  } catch (cause) {
    const message = `${messageOf(cause)} Nothing is lost: thinksteps runs export ${runId} --out FILE`;
    const json = { ...report, error: { code: 'not_writable', message } };
    return { json, text: reportText(report, saved), complaint: `error: ${message}`, exitCode: EXIT.failed };
  }
  return {
    json: report,
    text: reportText(report, saved),
    complaint: endingOf(report),
    exitCode: exitCodeOf(report),
  };
}
