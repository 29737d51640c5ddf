import { mapPool } from '../../pool.ts';
import { update } from '../../store/update.ts';
import { backoff } from '../../time.ts';
import type { Batches, ProviderBatch } from '../batches.ts';
import { addCharge, type Bill, spendingName } from '../budget/ledger.ts';
import type { ChatResponse } from '../chat.ts';
import type { CallRecord } from '../client/call-record.ts';
import type { Caller } from '../client/caller.ts';
import { chargedCost, halfPrice } from '../cost.ts';
import { RequestError } from '../errors.ts';
import type { Settlement, Ticket } from './holds.ts';
import { type Contents, close, customId, type Line, type Sent } from './submission.ts';

/** A try can take a day, so there are fewer than an ordinary call gets. */
const TRIES = 3;
/** A batch that is turned away costs nothing, so it gets more tries. */
const REFUSALS = 10;
/** Other runs' batches can fill the provider's queue for a day. Most tries are about ten minutes apart. */
const FULL_QUEUE_REFUSALS = 160;
const TURNED_AWAY = 'batch_refused';

class QueueFull extends RequestError {}

type Outcome = ChatResponse | RequestError;

/** The provider refused the batch for now. */
export const turnedAway = (message: string) =>
  new RequestError(TURNED_AWAY, message, { reach: 'moment', charge: 'nothing' });

/** What a call's record becomes when it got no reply, and whether that ends the run. */
function afterFailure(
  error: RequestError,
  { failures }: Line,
  { runId, epoch }: { runId: string; epoch: number },
): { record: CallRecord; halt?: Settlement['halt'] } {
  const { code, message, reach } = error;
  const refusals = error instanceof QueueFull ? FULL_QUEUE_REFUSALS : REFUSALS;
  const count = code === TURNED_AWAY ? 'slowDowns' : 'faults';
  const tries = failures[count] + 1;
  if (reach === 'moment' && tries < (code === TURNED_AWAY ? refusals : TRIES)) {
    const retry = { epoch, failures: { ...failures, slowDowns: 0, [count]: tries }, notBefore: 0 };
    return { record: { state: 'free', runId, retry } };
  }
  const transient = reach === 'moment';
  const failure = {
    code,
    epoch,
    message: transient ? `${message} Gave up after ${tries} batches.` : message,
  };
  return reach === 'run' || code === TURNED_AWAY
    ? { record: { state: 'free', runId }, halt: failure }
    : { record: { state: 'failed', runId, failure: { ...failure, transient } } };
}

/** Puts what came of each call in its record, and then closes the batch. It is safe to repeat. */
export async function conclude(
  caller: Caller,
  ticket: Ticket,
  { epoch, role, model, lines }: Contents,
  { outcomeOf, files }: { outcomeOf(line: Line): Outcome; files: string[] },
): Promise<void> {
  const { worker, warn } = caller;
  const { runId, token } = ticket;
  const price = halfPrice(model.price);
  const name = spendingName(role, model.id);
  const bill: Bill = { spent: {}, unknown: { calls: 0, cost: 0 } };
  let halt: Settlement['halt'];
  await mapPool(lines, 16, async (line) => {
    const outcome = outcomeOf(line);
    const charge = outcome instanceof RequestError ? outcome.charge : (outcome.usage ?? 'unknown');
    const cost = chargedCost(price, charge, line.worst);
    addCharge(bill, name, charge, cost);
    if (cost > line.worst) {
      worker.overruns.set(model.id, Math.max(worker.overruns.get(model.id) ?? 0, cost - line.worst));
      await warn(`${model.id} billed more tokens than were reserved, so open batches can pass the budget.`);
    }
    if (outcome instanceof RequestError) {
      const next = afterFailure(outcome, line, { runId, epoch });
      halt ??= next.halt;
      await update<CallRecord>(worker.store, line.slot, (record) =>
        record?.state === 'batched' && record.token === token ? next.record : undefined,
      );
      return;
    }
    // No `onBuy` here: it was called when the call was claimed.
    const replied: CallRecord = { state: 'replied', runId, reply: { ...outcome, ms: 0, batched: true } };
    await update<CallRecord>(worker.store, line.slot, (record) =>
      record?.state === 'replied' ? undefined : replied,
    );
  });
  const tally = bill.spent[name];
  const settlement = { spent: tally && { name, tally }, unknown: bill.unknown, halt };
  await close(caller, ticket, { state: 'closed', ...settlement, remove: { model, files } });
}

/** The failure of a call that neither of a batch's files mentions. `unseen` means that it may have been billed. */
function silenceOf({ id, status, error }: ProviderBatch, unseen: boolean): RequestError {
  const charge = unseen ? 'unknown' : 'nothing';
  if (status === 'cancelled') {
    const message = `Batch ${id} was cancelled at the provider. Its replies are kept, and a resume submits the rest.`;
    return new RequestError('batch_cancelled', message, { reach: 'run', charge });
  }
  if (status !== 'failed') {
    const message = `Batch ${id} ${status} with no reply to this call.`;
    return new RequestError(`batch_${status}`, message, { reach: 'moment', charge });
  }
  const message = `The provider failed batch ${id}: "${error?.message.slice(0, 300) ?? 'no reason given'}".`;
  return !unseen && /(token|request)_limit_exceeded/.test(error?.code ?? '')
    ? new QueueFull(TURNED_AWAY, message, { reach: 'moment', charge: 'nothing' })
    : new RequestError('batch_failed', `${message} Put that right, then resume.`, { reach: 'run', charge });
}

const REREADS = 3;

/** Reads the results of a batch that has ended, however it ended. */
export async function collect(
  caller: Caller,
  ticket: Ticket,
  { sent, batch, batches }: { sent: Sent; batch: ProviderBatch; batches: Batches },
): Promise<void> {
  const read = async () => new Map((await mapPool(batch.files, 1, (file) => batches.read(file))).flat());
  let outcomes = await read();
  // A download that ends early looks like calls with no reply, which would be bought again.
  for (let again = 1; again <= REREADS && outcomes.size < batch.answered; again++) {
    await caller.worker.sleep(backoff(again, 1000, 5000));
    outcomes = new Map([...outcomes, ...(await read())]);
  }
  const answered = [...outcomes.values()].filter(
    (outcome) => !(outcome instanceof RequestError) || typeof outcome.charge === 'object',
  );
  const silence = silenceOf(batch, batch.status === 'completed' || batch.answered > answered.length);
  const outcomeOf = ({ slot }: Line) => {
    const outcome = outcomes.get(customId(slot)) ?? silence;
    const cancelled = outcome instanceof RequestError && outcome.code === 'batch_cancelled';
    return cancelled && outcome !== silence ? silenceOf(batch, false) : outcome;
  };
  await conclude(caller, ticket, sent, { outcomeOf, files: [sent.file, ...batch.files] });
}
