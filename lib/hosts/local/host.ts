import type { Context as LambdaContext } from 'aws-lambda';
import { compileScript } from '../../../statemachines/compile.ts';
import { MACHINES } from '../../../statemachines/machines.ts';
import type { MachineName } from '../../../statemachines/states.ts';
import { digest } from '../../digest.ts';
import { type CancellingHost, cancelRun } from '../../engine/end.ts';
import type { Executions, MachineFor } from '../../engine/host.ts';
import { type Run, runKey } from '../../engine/run.ts';
import { HANDLERS, kindOf } from '../../features/index.ts';
import type { Json } from '../../json.ts';
import { Worker } from '../../models/client/worker.ts';
import type { Connection } from '../../models/provider.ts';
import type { Store } from '../../store/store.ts';
import { type Sleep, sleep } from '../../time.ts';
import { type Outcome, Runner } from './asl/runner.ts';
import type { Presence } from './presence.ts';
import { handlerOf, LOCAL, machineArn } from './resources.ts';
import { takingTurns } from './turns.ts';

const WATCH_MS = 2000;
/** A server is not drained until it stops, so it must not keep every execution's outcome. */
const OUTCOMES_KEPT = 100;

const BUILT_IN = new Map(
  Object.entries(MACHINES).map(([name, define]) => [LOCAL.machine(name as MachineName), () => define(LOCAL)]),
);

export interface LocalOptions {
  store: Store;
  connection: Connection;
  presence: Pick<Presence, 'id' | 'isDead'>;
  sleep?: Sleep;
  /** Divides the work as a deployment with this setting does. */
  maxRunHandlers?: number;
  /** Stands between a Task and its handler, where Lambda would. `call` takes the time that the handler is given. */
  lambda?(call: (ms: number) => Promise<Json>, name: string, payload: Json): Promise<Json>;
}

export interface LocalHost extends CancellingHost {
  /** Waits until every execution and handler of this process has ended, and gives the last outcomes. */
  drain(): Promise<Outcome[]>;
  /** Cancels the runs that this process hosts, and any that it is about to. */
  cancelAll(): Promise<void>;
}

/** The deployed definitions and handlers, run in this process. */
export function localHost(options: LocalOptions): LocalHost {
  const { store, connection, presence, lambda, maxRunHandlers, sleep: wait = sleep } = options;
  const turns = takingTurns();
  const scriptMachines = new Set<string>();
  const worker = new Worker({
    id: presence.id,
    store: turns.pausing(store),
    connection,
    sleep: wait,
    isDead: presence.isDead,
  });
  const machineFor: MachineFor = async (script, width) => {
    const definition = compileScript(script, LOCAL, width);
    const arn = machineArn(`script-${digest(definition)}`);
    if (!runner.has(arn)) runner.define(arn, definition);
    scriptMachines.add(arn);
    return arn;
  };
  const handlers = new Map(
    Object.entries(HANDLERS).map(([name, make]) => [name, make({ worker, machineFor, maxRunHandlers })]),
  );
  const runner = new Runner({
    machines: BUILT_IN,
    sleep: wait,
    async invoke(name, payload) {
      await turns.nextTurn();
      const handler = handlers.get(handlerOf(name));
      if (!handler) throw new Error(`There is no handler ${name}.`);
      const call = (ms: number) =>
        handler(payload, {
          functionName: handlerOf(name),
          getRemainingTimeInMillis: () => ms,
        } as LambdaContext);
      return lambda ? lambda(call, handlerOf(name), payload) : call(Infinity);
    },
  });

  const running = new Map<string, { runId: string; abort: AbortController; outcome: Promise<Outcome> }>();
  const outcomes: Promise<Outcome>[] = [];
  let cancelling = false;
  const executions: Executions = {
    idOf: (name) => `${presence.id}/${name}`,
    async start(name, input) {
      const [id, abort] = [this.idOf(name), new AbortController()];
      const runId = name.replace(/_\d+$/, '');
      const outcome = runner.execute(LOCAL.machine('run'), input, { name, signal: abort.signal });
      // An execution that waits for a provider's batch would not hear of another process's cancel for minutes.
      const watch = setInterval(async () => {
        const run = await store.get<Run>(runKey(runId)).catch(() => undefined);
        if (run?.value.status === 'cancelled') abort.abort();
      }, WATCH_MS).unref();
      const ended = outcome.finally(() => {
        clearInterval(watch);
        running.delete(id);
        if (running.size > 0) return;
        runner.forget(scriptMachines);
        scriptMachines.clear();
      });
      running.set(id, { runId, abort, outcome: ended });
      if (outcomes.push(ended) > OUTCOMES_KEPT) outcomes.shift();
      if (cancelling) await cancelRun(host, runId);
    },
    // Another process's execution cannot be reached, but it ends at its next call or handler.
    stop: async (id) => running.get(id)?.abort.abort(),
    async stateOf(id) {
      const [owner = ''] = id.split('/');
      return (owner === presence.id ? running.has(id) : !presence.isDead(owner)) ? 'running' : 'ended';
    },
  };
  const host: LocalHost = {
    store,
    executions,
    isLive: worker.isLive,
    kindOf,
    connection,
    batches: connection.batches,
    async drain() {
      const ended = await Promise.all(outcomes.splice(0));
      await Promise.all([...running.values()].map(({ outcome }) => outcome));
      await runner.idle();
      return ended;
    },
    async cancelAll() {
      cancelling = true;
      await Promise.all([...running.values()].map(({ runId }) => cancelRun(host, runId)));
    },
  };
  return host;
}
