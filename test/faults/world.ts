import { setImmediate } from 'node:timers/promises';
import { vi } from 'vitest';
import { ON_LAMBDA } from '../../lib/hosts/aws/worker-limits.ts';
import { localHost } from '../../lib/hosts/local/host.ts';
import { callKey } from '../../lib/models/client/call-record.ts';
import { Worker } from '../../lib/models/client/worker.ts';
import { connectProviders } from '../../lib/models/providers/index.ts';
import { intercepted } from '../models/harness.ts';
import { fakeProvider } from '../support/fake-provider.ts';
import { lambdas } from './lambdas.ts';
import { models } from './plans.ts';
import { refusalOf } from './provider-faults.ts';

const never = () => new Promise(() => {});
const sleep = () => setImmediate();
const providers = new Map();

/** Worlds run side by side, so each is found by its key. */
export const stubFetch = () =>
  vi.stubGlobal('fetch', (_url, { headers, body }) =>
    providers.get(headers.get('authorization'))(JSON.parse(body)),
  );

/**
 * A provider, a store and processes that can die, with an observer that trusts none of the product's counts.
 * A killed process's next read, write or request never returns, as if it had stopped there.
 */
export function world({ store, faults, onLambda, concurrency }) {
  const key = `world-${providers.size}-key`;
  const processes = new Map();
  const background = [];
  /** By call: the process that got its reply. */
  const heard = new Map();
  const stored = new Set();
  const self = { budget: 0, violations: [], boot, onRequest() {}, settle: () => Promise.all(background) };

  // Each reply is billed at its cap, so that a bill is near its reservation and a leak in the budget shows.
  const { meter, answer } = fakeProvider((body) => {
    const text = models(body).padEnd(4 * body.max_tokens, '~');
    return refusalOf(body) ?? faults?.provider(body, text) ?? text;
  });
  providers.set(`Bearer ${key}`, async (body) => {
    self.onRequest();
    const outcome = await answer(body);
    if (meter.usd > self.budget + 1e-12) self.violations.push(`Billed $${meter.usd} of $${self.budget}.`);
    await setImmediate();
    if (outcome === 'hang') throw new DOMException('Aborted', 'AbortError');
    if (outcome === 'reset') throw new TypeError('fetch failed');
    return new Response((await outcome.text()).replaceAll('~', ''), outcome);
  });

  function kill(process) {
    process.dead = true;
    process.die();
    const inFlight = [...heard].filter(([call, by]) => by === process && !stored.has(call));
    if (inFlight.length > concurrency) self.violations.push(`${inFlight.length} replies were not stored.`);
    for (const [call] of inFlight) heard.delete(call);
    for (const child of process.children) if (!child.dead) kill(child);
  }

  function spawn(parent?) {
    const process = { id: `process-${processes.size}`, dead: parent?.dead ?? false, children: [] };
    process.killed = new Promise((resolve) => Object.assign(process, { die: resolve }));
    processes.set(process.id, process);
    parent?.children.push(process);
    const { send } = connectProviders({ keyFor: async () => key });
    const options = {
      id: process.id,
      sleep: () => (process.dead ? never() : sleep()),
      isDead: (id) => processes.get(id).dead,
      store: intercepted(store, async (operation, { partition }, act, value) => {
        if (!process.dead && operation !== 'get' && faults?.kills()) kill(process);
        if (process.dead) return never();
        const landing = async () => {
          const result = await act();
          if (result && value?.state === 'replied') stored.add(partition);
          return result;
        };
        // A reply that outlasts an outage waits in memory, which on Lambda the Task's retry may not share.
        const done = faults?.store(operation, landing, onLambda ? 8 : 40) ?? landing();
        return done.finally(() => process.dead && never());
      }),
      connection: {
        async send(model, request, warn) {
          if (process.dead) return never();
          const call = callKey(model, request).partition;
          if (heard.has(call) || stored.has(call)) self.violations.push(`Asked again for ${call}.`);
          const reply = await send(model, request, warn).finally(() => process.dead && never());
          if (heard.has(call)) self.violations.push(`Two requests at once for ${call}.`);
          heard.set(call, process);
          return reply;
        },
      },
    };
    return Object.assign(process, { options, worker: new Worker({ ...options, ...ON_LAMBDA }) });
  }

  /** A new host, with a new worker id. */
  function boot() {
    const process = spawn();
    const maxRunHandlers = onLambda ? 8 : undefined;
    const invoke = onLambda ? lambdas(() => spawn(process), maxRunHandlers) : (call) => call(Infinity);
    const inBackground = (work) => {
      background.push(Promise.race([work.catch(() => {}), process.killed]));
      return work;
    };
    const lambda = (...task) =>
      process.dead
        ? never()
        : inBackground(faults?.handler(() => invoke(...task), inBackground) ?? invoke(...task));
    const host = localHost({ ...process.options, presence: process.options, lambda, maxRunHandlers });
    return { host, killed: process.killed, isDead: () => process.dead };
  }

  return Object.assign(self, { meter });
}
