import middy from '@middy/core';
import type { Context as LambdaContext } from 'aws-lambda';
import { z } from 'zod';
import type { Json } from '../../statemachines/asl.ts';
import { messageOf, ThinkstepsError } from '../errors.ts';
import { haltLedger } from '../models/budget/ledger.ts';
import { OutOfTime, RunHalted } from '../models/errors.ts';
import { type Context, openContext, type Services, saveNotes } from './context.ts';
import { itemsOf } from './items.ts';
import type { Job } from './jobs.ts';

/** Kept back from Lambda's deadline, to store the last replies and the progress. */
const MARGIN_MS = 30_000;

/** Explained errors that a retry of the Task may still get past. */
const PASSING = new Set(['store_throttled', 'store_busy']);

export const index = z.number().int().nonnegative();

const Located = z.object({
  at: z.object({
    runId: z.string(),
    epoch: index,
    job: z.string(),
    revision: index.default(0),
    chunk: index.default(0),
  }),
});

export type Handler = middy.MiddyfiedHandler<unknown, Json, Error, LambdaContext>;

/** Adds the handler's time to its run's bill. Losing that to a store's bad moment is not worth a retry. */
function metering({ worker }: Services): middy.MiddlewareObj {
  const began = new WeakMap<object, number>();
  const record = async (request: middy.Request) => {
    const ms = Date.now() - (began.get(request) ?? Date.now());
    await worker
      .account(Located.parse(request.event).at.runId)
      .post(({ handlers }) => {
        handlers.invocations += 1;
        handlers.ms += ms;
      })
      .catch(() => {});
  };
  return { before: (request) => void began.set(request, Date.now()), after: record, onError: record };
}

/**
 * An error that we can explain halts the run, and its words go to the ledger: an execution's history gets only
 * the code, since the words may quote a user's text. Any other error is left for the Task to retry.
 */
function halting({ worker: { store } }: Services): middy.MiddlewareObj {
  return {
    async onError(request) {
      const { error } = request;
      const { runId, epoch } = Located.parse(request.event).at;
      if (error instanceof ThinkstepsError && !PASSING.has(error.code)) {
        await haltLedger(store, runId, epoch, { code: error.code, message: error.message });
        request.error = new RunHalted(error.code, error.code);
      } else if (!(error instanceof OutOfTime)) {
        await itemsOf(store, runId)
          .crash(epoch)
          .put(`${error?.name}: ${messageOf(error)}`);
      }
    },
  };
}

/** A handler for jobs of some kinds: it checks its event, opens the run, calls `work` and returns its ids. */
export function handler<Kind extends Job['kind'], Shape extends z.ZodRawShape>(
  kinds: readonly Kind[],
  shape: Shape,
  work: (
    context: Context<Job & { kind: NoInfer<Kind> }>,
    event: z.infer<z.ZodObject<Shape>>,
  ) => Promise<Json>,
): (services: Services) => Handler {
  const Event = z.object(shape);
  const isFor = (context: Context): context is Context<Job & { kind: Kind }> =>
    kinds.includes(context.job.kind as Kind);
  return (services) =>
    // No early timeout: it would return, and freeze the calls in flight. The door watches the deadline instead.
    middy<unknown, Json, Error, LambdaContext>({ timeoutEarlyInMillis: 0 })
      .use(metering(services))
      .use(halting(services))
      .handler(async (event, lambda) => {
        const deadline = Date.now() + lambda.getRemainingTimeInMillis() - MARGIN_MS;
        const context = await openContext(services, Located.parse(event).at, deadline);
        if (!isFor(context)) throw new Error(`This handler does not take a ${context.job.kind} job.`);
        const parsed = Event.parse(event);
        return work(context, parsed).finally(() => saveNotes(context, parsed));
      });
}
