/** Runs of format 1 did not note the replies that they reused, so that is worked out when another run is deleted. */
import { digest } from '../digest.ts';
import type { Ask } from '../models/chat.ts';
import { callKey, findCall } from '../models/client/call-record.ts';
import { requestFor, unheldRequest } from '../models/client/request.ts';
import { CallError } from '../models/errors.ts';
import { replyOf } from '../models/plain-reply.ts';
import type { Store } from '../store/store.ts';
import type { Host } from './host.ts';
import { type CallNotes, type Items, itemsOf } from './items.ts';
import { type PackedRow, unpackRow } from './packed-rows.ts';
import { purchasesOf } from './purchases.ts';
import { noteReuse } from './reuse.ts';
import type { Run } from './run.ts';
import { openRun } from './run-kind.ts';

const modelsOf = (run: Run) => Object.values(run.models).map((model) => model?.id);

function couldReuse(run: Run, buyer: Run): boolean {
  const overlaps = run.endedAt === undefined || run.endedAt >= buyer.createdAt;
  return (
    run.format === 1 && run.cache && overlaps && modelsOf(run).some((id) => modelsOf(buyer).includes(id))
  );
}

/** Answers from stored replies alone, and adds each call that it is asked for to `calls`. */
function askStored(store: Store, run: Run, calls: Set<string>): Ask {
  return async (role, question) => {
    const [model, record] = [run.models[role], await findCall(store, run, role, question)];
    if (!model || record?.state !== 'replied')
      throw new CallError('not_stored', 'No reply is stored.', false);
    const request = requestFor(model, role, question);
    for (const asked of [request, unheldRequest(question, request)])
      if (asked) calls.add(callKey(model, asked).partition);
    return replyOf(record.reply, question);
  };
}

/** The calls that a run used, if they can be known: by asking its questions again, or from an experiment's notes. */
async function callsUsedBy({ store, kindOf }: Host, run: Run): Promise<Set<string> | undefined> {
  const calls = new Set<string>();
  const { replay } = kindOf(run.command);
  if (replay) await replay(await openRun(store, run.runId), askStored(store, run, calls));
  else if (run.command !== 'experiment') return undefined;
  for await (const { value } of itemsOf(store, run.runId).list<CallNotes>('calls#'))
    for (const call of Object.keys(value)) calls.add(call);
  return calls;
}

/** The digests of a run's inputs: its rows, and a teaching's sample. */
async function inputsOf(items: Items): Promise<Set<string>> {
  const inputs = new Set<string>();
  for await (const { value } of items.list<PackedRow[]>('rows#'))
    for (const text of value.flatMap((row) => Object.values(unpackRow(row).inputs))) inputs.add(digest(text));
  for await (const { value } of items.list<{ text: string }[][]>('sample#'))
    for (const { text } of value.flat()) inputs.add(digest(text));
  return inputs;
}

/**
 * Notes, for each older run, which of the buyer's replies it reused. Where that cannot be known, a run that shares
 * an input with the buyer is taken to have reused them all, so they stay until it is deleted too.
 */
export async function noteOldReuse(host: Host, buyer: Run, others: Run[]): Promise<void> {
  const older = others.filter((run) => couldReuse(run, buyer));
  if (older.length === 0) return;
  const items = itemsOf(host.store, buyer.runId);
  const bought: string[] = [];
  for await (const calls of purchasesOf(items)) bought.push(...calls);
  if (bought.length === 0) return;
  const inputs = await inputsOf(items);
  for (const run of older) {
    const theirs = itemsOf(host.store, run.runId);
    if (![...(await inputsOf(theirs))].some((input) => inputs.has(input))) continue;
    const used = await callsUsedBy(host, run);
    await noteReuse(theirs, used ? bought.filter((call) => used.has(call)) : bought);
  }
}
