import middy from '@middy/core';
import type { Context as LambdaContext } from 'aws-lambda';
import { z } from 'zod';
import { messageOf, ThinkstepsError } from '../errors.ts';
import type { Json } from '../json.ts';
import { haltLedger } from '../models/budget/ledger.ts';
import { OutOfTime, RunHalted } from '../models/errors.ts';
import { isStoreDown } from '../store/failures.ts';
import { type startSpan, traced } from '../tracing/spans.ts';
import { type Context, openContext, type Services } from './context.ts';
import { itemsOf } from './items.ts';
import type { Job } from './jobs.ts';

/** Kept back from Lambda's deadline, to store the last replies and the progress. */
const MARGIN_MS = 30_000;

/** Errors of ours that are temporary, so the Task is retried rather than the run halted. */
const TEMPORARY = new Set(['store_throttled', 'store_busy']);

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
export type HandlerFactory = (services: Services) => Handler;

/** Adds the handler's time to its run's bill. If that write fails, it is not worth failing the handler. */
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
 * An error that we can explain halts the run, and its message goes to the ledger: an execution's history gets only
 * the code, since the message may quote a user's text. Any other error is left for the Task to retry.
 */
function halting({ worker: { store } }: Services): middy.MiddlewareObj {
  return {
    async onError(request) {
      const { error } = request;
      const { runId, epoch } = Located.parse(request.event).at;
      if (error instanceof ThinkstepsError && !TEMPORARY.has(error.code)) {
        // A store that is down would refuse the Task's retries too.
        await haltLedger(store, runId, epoch, { code: error.code, message: error.message }).catch((cause) => {
          if (!isStoreDown(cause)) throw cause;
        });
        request.error = new RunHalted(error.code, error.code);
      } else if (!(error instanceof OutOfTime)) {
        await itemsOf(store, runId)
          .crash(epoch)
          .put(`${error?.name}: ${messageOf(error)}`);
      }
    },
  };
}

/** A handler's span. Of its event it holds only the counters, such as a script's step or a teaching's pass. */
function stepSpan({ at, run }: Context, name: string, event: object): Parameters<typeof startSpan> {
  const counters = Object.entries({ ...event, chunk: at.chunk, revision: at.revision })
    .filter(([, value]) => [value].flat().every((one) => typeof one === 'number'))
    .map(([counter, value]) => [`thinksteps.${counter}`, value]);
  const attributes = {
    'thinksteps.run.id': at.runId,
    'thinksteps.job': at.job,
    ...Object.fromEntries(counters),
  };
  return [name, { attributes, parent: run.execution.span }];
}

interface HandlerOptions<J extends Job, Fields> {
  /** The kinds of job that it takes. Default: any. */
  jobs?: readonly J['kind'][];
  /** What its event holds besides `at`. */
  event?: Fields;
  /** Starts the name under which a measured job's calls are noted. */
  notesPrefix?: string;
}

/** A Lambda handler that checks its event, opens the run, calls `work` and returns its ids and counters. */
export function handler<J extends Job, Fields extends z.ZodRawShape = z.ZodRawShape>(
  work: (context: Context<J, { type: string }>, event: z.infer<z.ZodObject<Fields>>) => Promise<Json>,
  { jobs, event: fields, notesPrefix }: HandlerOptions<NoInfer<J>, Fields> = {},
): HandlerFactory {
  const Event = z.object(fields);
  const isFor = (context: Context): context is Context<J> => jobs?.includes(context.job.kind) ?? true;

  return (services) =>
    // Middy's early timeout would return with calls in flight. The model client watches the deadline instead.
    middy<unknown, Json, Error, LambdaContext>({ timeoutEarlyInMillis: 0 })
      .use(metering(services))
      .use(halting(services))
      .handler(async (event, lambda) => {
        const deadline = Date.now() + lambda.getRemainingTimeInMillis() - MARGIN_MS;
        const context = await openContext(services, Located.parse(event).at, deadline, notesPrefix);
        if (!isFor(context)) throw new Error(`This handler does not take a ${context.job.kind} job.`);
        const given = Event.parse(event);
        return traced(
          () => stepSpan(context, lambda.functionName, given),
          () => work(context, given),
        ).finally(context.saveNotes);
      });
}
