import { max } from 'd3-array';
import { DEADLINE_EXCEEDED } from '../../deadline.ts';
import { estimate } from '../../engine/estimate.ts';
import type { Host } from '../../engine/host.ts';
import type { Items } from '../../engine/items.ts';
import type { ModelSetup } from '../../engine/prepare.ts';
import { newRunId, startRun } from '../../engine/start.ts';
import { InputError, ThinkstepsError } from '../../errors.ts';
import type { Input } from '../../files/inline-rows.ts';
import { cellText, listOf } from '../../files/row.ts';
import { inputsOf } from '../../lwt/references.ts';
import type { Ask } from '../../models/chat.ts';
import { boughtId, type CallRecord, callKey } from '../../models/client/call-record.ts';
import type { OneAnswer } from '../../models/client/one-answer.ts';
import { type Nanos, toNanos, toUsd } from '../../models/cost.ts';
import { mapPool } from '../../pool.ts';
import { runInProcess } from '../script/in-process.ts';
import { planScript } from '../script/plan.ts';
import type { DailyBudget } from './daily-budget.ts';
import type { OpenScript } from './open.ts';
import type { AnswerReply } from './schemas.ts';

const CONCURRENCY = 16;
/** The part of a day's budget that one run may hold, so that other requests are still answered meanwhile. */
const RUN_SHARE = 0.1;
const LOST = 'A call failed or did not end in time. It counts in this cost, and the run makes it again.';

interface Answering {
  host: Host;
  setup: ModelSetup;
  client: OneAnswer;
  /** When the caller wants its reply, in epoch milliseconds. */
  dueAt: number;
  /** The procedure's, with its size. */
  spending: DailyBudget;
  budget: Nanos;
  mayBecomeRun: boolean;
}

/** A text is the script's only input. An object gives each by name. */
function inputsFor({ script }: OpenScript, input: Input): Record<string, string> {
  const needed = inputsOf(script);
  const values = typeof input === 'string' ? { [needed[0] ?? 'input']: input } : input;
  if (needed.every((name) => Object.hasOwn(values, name)))
    return Object.fromEntries(needed.map((name) => [name, cellText(values[name])]));
  throw new InputError(
    'missing_input',
    `The script reads ${listOf(needed)}. Give an object with those keys.`,
  );
}

/**
 * A call that is cut off at the deadline is paid for and lost. So none starts in the last third of the time, or with
 * less time left than twice the slowest call took.
 */
function whileThereIsTime({ client, dueAt }: Answering): Ask {
  const lastThird = (dueAt - Date.now()) / 3;
  return async (role, question) => {
    const slowest = max(client.replies, ({ reply }) => reply.ms) ?? 0;
    if (dueAt - Date.now() > Math.max(lastThird, 2 * slowest)) return client.ask(role, question);
    throw new ThinkstepsError(DEADLINE_EXCEEDED, 'The script cannot finish in time. Start it as a run.');
  };
}

/** Starts a run of the script that finds the replies so far in the store. Its budget comes out of the day's. */
async function becomeRun(
  open: OpenScript,
  inputs: Record<string, string>,
  answering: Answering,
): Promise<string> {
  const { host, setup, client, spending, budget } = answering;
  const [runId, plan] = [newRunId(), planScript(open.text, inputs)];
  // With no cache, its calls have keys of their own, so no other run's reply can stand in for one of these.
  const settings = { models: open.models, concurrency: CONCURRENCY, cache: false };
  const { worst } = estimate(await plan.estimate(open.models), settings);
  const most = Math.min(toNanos(worst.usd), budget * RUN_SHARE, toNanos(setup.ceilings?.run ?? Infinity));
  const usd = toUsd(await spending.setAside(runId, Math.floor(most), budget));

  async function save(items: Items): Promise<void> {
    await plan.save(items);
    await mapPool(client.replies, 32, async ({ call, reply }) => {
      const key = callKey(call.model, call.request, runId);
      await items.item(boughtId(key)).put(1);
      await host.store.put(key, { state: 'replied', runId, reply } satisfies CallRecord);
    });
  }
  await startRun(host, { ...plan, save }, { ...settings, budget: usd }, runId);
  return runId;
}

export async function answerWithScript(
  open: OpenScript,
  input: Input,
  answering: Answering,
): Promise<Pick<AnswerReply, 'answer' | 'runId'>> {
  const inputs = inputsFor(open, input);
  try {
    const models = { ask: whileThereIsTime(answering), models: open.models, concurrency: CONCURRENCY };
    const { output, warnings } = await runInProcess(open.script, inputs, models);
    for (const warning of warnings) answering.client.warnings.add(warning);
    return { answer: output };
  } catch (error) {
    const isLate = error instanceof ThinkstepsError && error.code === DEADLINE_EXCEEDED;
    if (!isLate || !answering.mayBecomeRun) throw error;
    if (answering.client.spent.calls > answering.client.replies.length) answering.client.warnings.add(LOST);
    return { answer: null, runId: await becomeRun(open, inputs, answering) };
  }
}
