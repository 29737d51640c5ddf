import { randomUUID } from 'node:crypto';
import { mapPool } from '../../pool.ts';
import { update } from '../../store/update.ts';
import { batchesOf } from '../batches.ts';
import { type Ledger, ledgerKey } from '../budget/ledger.ts';
import type { CallRecord } from '../client/call-record.ts';
import type { Caller, Missing } from '../client/caller.ts';
import { halfPrice, requestSize, worstCostOf } from '../cost.ts';
import { RequestError, refusal } from '../errors.ts';
import { conclude, turnedAway } from './collect.ts';
import { goingOn, reserve, type Ticket } from './holds.ts';
import { type Contents, close, customId, type Sent, type Submission, submissionKey } from './submission.ts';

/** What a handler has the memory and time for. Providers allow more. */
const MOST = { calls: 5000, bytes: 20_000_000 };
/** The time to claim the calls and upload the file. After it, other workers treat the submitter as dead. */
const LEASE_MS = 5 * 60_000;

/** The calls for one file, all for one model. The second refusal halves their number, as does each later one. */
function oneFile(missing: Missing[], first: Missing, refusals: number): Missing[] {
  const alike = missing.filter(({ role }) => role === first.role);
  const calls = Math.min(MOST.calls, Math.ceil(alike.length / 2 ** Math.max(0, refusals - 1)));
  let bytes = 0;
  return alike.slice(0, calls).filter(({ request }, i) => {
    bytes += requestSize(request).bytes;
    return i === 0 || bytes <= MOST.bytes;
  });
}

export const refusalsOf = (missing: Missing[]): number =>
  missing.reduce((most, { failures }) => Math.max(most, failures.slowDowns), 0);

/** Notes the provider's id, unless the batch has been closed meanwhile. */
export async function identify({ worker }: Caller, ticket: Ticket, batch: string): Promise<void> {
  await update<Submission>(worker.store, submissionKey(ticket), (now) =>
    now?.state === 'sent' && !now.batch ? { ...now, batch } : undefined,
  );
}

async function send(caller: Caller, ticket: Ticket, contents: Contents, calls: Missing[]): Promise<boolean> {
  const { worker, run } = caller;
  const { model } = contents;
  const batches = await batchesOf(worker.connection.batches, model);
  const ledger = async () => (await worker.store.get<Ledger>(ledgerKey(run.runId)))?.value;
  let file: string | undefined;
  try {
    const requests = calls.map(({ key, request }) => [customId(key), request] as const);
    file = await batches.upload(`thinksteps-${ticket.token}.jsonl`, requests);
    const sent: Sent = { state: 'sent', ...contents, file, at: Date.now() };
    const before = await ledger();
    const wanted = before?.epoch === run.epoch && !before.halt;
    const stored = await update<Submission>(worker.store, submissionKey(ticket), (now) =>
      now || !wanted ? undefined : sent,
    );
    if (stored?.state !== 'sent') {
      await batches.remove(file);
      await close(caller, ticket, { state: 'closed' });
      return false;
    }
    const batch = await batches.create(file);
    await identify(caller, ticket, batch);
    // A cancel that came meanwhile could not yet see this batch.
    if ((await ledger())?.halt?.code === 'cancelled') await batches.cancel(batch).catch(() => {});
    return true;
  } catch (error) {
    if (!(error instanceof RequestError)) throw error;
    // The batch may exist. It is looked for by its file.
    if (file && error.charge === 'unknown') return true;
    if (error.reach === 'moment') await caller.warn(`A batch could not be submitted yet. ${error.message}`);
    const outcome = error.reach === 'moment' ? turnedAway(error.message) : refusal(error.code, error.message);
    await conclude(caller, ticket, contents, { outcomeOf: () => outcome, files: file ? [file] : [] });
    goingOn(await ledger(), run.epoch);
    return false;
  }
}

/**
 * Holds the budget for as many of the calls as fit, claims them, and sends them as one batch. Gives their
 * number, or `no room` if the caller must wait for another batch.
 */
export async function submit(caller: Caller, owner: string, missing: Missing[]): Promise<number | 'no room'> {
  const { worker, run } = caller;
  const { runId, epoch } = run;
  const [first] = missing;
  if (!first) return 0;
  const { role, model } = first;
  // Connect first, so that a bad key or model fails before any budget is held.
  await batchesOf(worker.connection.batches, model);
  const refusals = refusalsOf(missing);
  const [price, overrun] = [halfPrice(model.price), worker.overruns.get(model.id) ?? 0];
  const priced = oneFile(missing, first, refusals).map((call) => ({
    ...call,
    worst: worstCostOf(price, call.request) + overrun,
  }));
  const token = randomUUID();
  const ticket = { runId, token };
  return worker.inTurn(token, async () => {
    const at = Date.now();
    const hold = { owner, at, worker: worker.id, until: at + LEASE_MS };
    const amounts = priced.map(({ worst }) => worst);
    const fitting = await reserve(worker, ticket, { ...hold, epoch, amounts, alone: refusals > 0 });
    if (fitting === 0) return 'no room';
    const claims = await mapPool(priced.slice(0, fitting), 16, async (call) => {
      await caller.onBuy?.(call.key);
      const claim: CallRecord = { state: 'batched', ...ticket };
      return (await worker.store.swap(call.key, call.version, claim)) ? [call] : [];
    });
    const calls = claims.flat();
    const lines = calls.map(({ key, worst, failures }) => ({ slot: key, worst, failures }));
    if (calls.length === 0) await close(caller, ticket, { state: 'closed' });
    else if (await send(caller, ticket, { epoch, role, model, lines }, calls)) return calls.length;
    return 0;
  });
}
