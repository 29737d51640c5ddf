import { DEADLINE_EXCEEDED, type Deadline, unlessAborted, withDeadline } from '../../deadline.ts';
import type { Host } from '../../engine/host.ts';
import type { ModelSetup } from '../../engine/prepare.ts';
import { messageOf, ThinkstepsError } from '../../errors.ts';
import { takeTurn } from '../../models/budget/rate-limit.ts';
import { OneAnswer } from '../../models/client/one-answer.ts';
import type { Call } from '../../models/client/send.ts';
import { likelyTokens, type Nanos, requestSize, toNanos, toUsd } from '../../models/cost.ts';
import { contentOf, needProcedure, type Version } from '../../procedures/stored.ts';
import type { Store } from '../../store/store.ts';
import { sleep } from '../../time.ts';
import { answerWithScript } from './answer-script.ts';
import { answerWithSteps } from './answer-steps.ts';
import { DailyBudget } from './daily-budget.ts';
import { keepAnswer } from './kept.ts';
import { openContent } from './open.ts';
import { type AnswerReply, type AnswerRequest, LONGEST_ANSWER_MS } from './schemas.ts';
import { dateOf } from './shares.ts';

/** A process keeps so many versions ready, each with the index of its examples. */
const VERSIONS_KEPT = 16;
/** The store does not heed a deadline. If it is slow, a reply still comes before API Gateway gives up. */
const LAST_MS = 28_000;

/** Waits until the endpoint's configured limits, which runs share, let the request go. */
async function awaitTurn(store: Store, { model, request }: Call, { at, signal }: Deadline): Promise<void> {
  const tokens = likelyTokens(requestSize(request)) + request.maxOutputTokens;
  for (let ms = await takeTurn(store, model, tokens); ms > 0; ms = await takeTurn(store, model, tokens)) {
    const message = `The limits of endpoints.${model.endpoint.name} allow no request for ${Math.ceil(ms / 1000)} s.`;
    if (Date.now() + ms >= at) throw new ThinkstepsError(DEADLINE_EXCEEDED, message);
    await unlessAborted(sleep(ms, signal), signal);
  }
}

/** Answers one input at a time with stored procedures. What it keeps in memory lasts as long as the process. */
export function answerer(host: Host, setup: ModelSetup) {
  const { store, connection } = host;
  const opened = new Map<string, ReturnType<typeof openContent>>();
  const budgets = new Map<string, DailyBudget>();

  function openVersion(name: string, version: Version) {
    const { digest } = version;
    const open = opened.get(digest) ?? contentOf(store, name, version).then((all) => openContent(setup, all));
    opened.delete(digest);
    opened.set(digest, open);
    open.catch(() => opened.delete(digest));
    for (const oldest of [...opened.keys()].slice(0, -VERSIONS_KEPT)) opened.delete(oldest);
    return open;
  }

  function spendingOf(name: string): DailyBudget {
    const date = dateOf(Date.now());
    let spending = budgets.get(name);
    if (spending?.day.date !== date) spending = new DailyBudget({ store, name, date }, setup.ceilings);
    budgets.set(name, spending);
    return spending;
  }

  async function answer(name: string, request: AnswerRequest): Promise<AnswerReply> {
    if (!connection) throw new Error("This host cannot read the models' keys.");
    const { input, timeoutMs = LONGEST_ANSWER_MS } = request;
    const since = Date.now();
    const { record, version } = await needProcedure(store, name, request.version);
    const open = await openVersion(name, version);
    const [spending, budget] = [spendingOf(name), toNanos(record.dailyBudget)];
    const mayBecomeRun = open.kind === 'script' && request.store !== false;

    // A run would pay again for a call that was cut off, so its calls in flight get all the time there is.
    return withDeadline(
      { since, timeoutMs: mayBecomeRun ? LONGEST_ANSWER_MS : timeoutMs },
      async (deadline) => {
        async function admit(call: Call, worst: Nanos) {
          await awaitTurn(store, call, deadline);
          return spending.hold(worst, budget, deadline.signal);
        }
        const client = new OneAnswer({ connection, models: open.models, deadline, admit });
        const dueAt = since + timeoutMs;
        const answered = await (open.kind === 'steps'
          ? answerWithSteps(open, input, { client, store, name, signal: deadline.signal })
          : answerWithScript(open, input, { host, setup, client, dueAt, spending, budget, mayBecomeRun }));
        const reply: AnswerReply = {
          ...answered,
          procedure: name,
          version: version.version,
          usage: client.usage,
          cost: { usd: toUsd(client.spent.cost), calls: client.spent.calls },
          warnings: [...client.warnings],
        };
        const warn = (error: unknown) =>
          reply.warnings.push(`This answer was not stored: ${messageOf(error)}`);
        if (request.store) await keepAnswer(store, input, reply).catch(warn);
        return reply;
      },
    );
  }

  return (name: string, request: AnswerRequest) =>
    withDeadline({ timeoutMs: LAST_MS }, ({ signal }) => unlessAborted(answer(name, request), signal));
}
