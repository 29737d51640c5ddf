import { setImmediate } from 'node:timers/promises';
import { digest } from '../../lib/digest.ts';
import { ThinkstepsError } from '../../lib/errors.ts';
import { apiError } from '../support/fake-provider.ts';

const PASSING = {
  'rate limit': () => apiError(429, { code: 'rate_limit_exceeded' }, { 'retry-after': '1' }),
  '5xx': () => apiError(503, {}),
  'web page': () => new Response('<html>'),
  reset: () => ({ fault: 'reset' }),
  hang: () => ({ fault: 'hang' }),
  'empty choices': () => ({ choices: [] }),
  'null content': () => ({ text: null }),
  'no usage': (text) => ({ text, usage: null }),
};
const FATAL = { quota: () => apiError(429, { type: 'insufficient_quota' }), 401: () => apiError(401, {}) };

const broken = () => Promise.reject(new Error('The store broke.'));
const pause = async (turns) => {
  for (let turn = 0; turn < turns; turn++) await setImmediate();
};
const STORE = {
  throttled: () => Promise.reject(new ThinkstepsError('store_throttled', 'Throttled.')),
  'throws before': broken,
  'throws after': (act) => act().then(broken),
  slow: (act) => pause(20).then(act),
};
const SWAP = {
  ...STORE,
  'lost acknowledgement': (act) => act().then(() => undefined),
  'lands late': (act) => {
    pause(5).then(act);
    return broken();
  },
};

export const FAULTS = [PASSING, FATAL, SWAP]
  .flatMap(Object.keys)
  .concat('outage', 'twice', 'twice at once', 'straggler', 'kill', 'cancel');

/** The faults of one seed. Each kind strikes a limited number of times, so that every run can finish. */
export function seededFaults(seed) {
  let draws = 0;
  const random = () => Number.parseInt(digest([seed, draws++]).slice(0, 8), 16) / 2 ** 32;
  const pick = (list) => list[Math.floor(random() * list.length)];
  const struck = [];
  const chance = (rate, most) => () => most > 0 && random() < rate && most-- > 0;
  const strike = (faults) => {
    struck.push(pick(Object.keys(faults)));
    return faults[struck.at(-1)];
  };
  const [passing, fatal] = [chance(pick([0, 0.1, 0.3]), 30), chance(0.01, 1)];
  const [store, repeats] = [chance(pick([0, 0.02, 0.1]), 25), chance(pick([0, 0.3, 0.8]), 16)];
  const [outage, kill, cancel] = [chance(0.002, 1), chance(pick([0, 0.01, 0.04]), 4), chance(0.015, 1)];
  const faultsOf = new Map();
  const stragglers = new Map();
  let [down, tasks] = [0, 0];
  const noting = (name, happens) => () => happens() && struck.push(name) > 0;

  return {
    pick,
    struck,
    kills: noting('kill', kill),
    cancels: noting('cancel', cancel),
    /** No call fails so often that it is given up, which would rightly change the result. */
    provider(call, text) {
      if (fatal()) return strike(FATAL)();
      if (faultsOf.get(call) === 3 || !passing()) return text;
      faultsOf.set(call, (faultsOf.get(call) ?? 0) + 1);
      return strike(PASSING)(text);
    },
    store(operation, act, outageLength) {
      if (outageLength > 0 && noting('outage', outage)()) down = outageLength;
      if (down-- > 0) return broken();
      return store() ? strike(operation === 'swap' ? SWAP : STORE)(act) : act();
    },
    /** Lambda may run a handler twice, and one that was given up for dead may run on after its successor. */
    async handler(invoke, inBackground) {
      const due = stragglers.get(++tasks);
      if (due?.inBackground === inBackground) await inBackground(due.invoke()).catch(() => {});
      if (!repeats()) return invoke();
      return strike({
        twice: () => invoke().then(invoke),
        'twice at once': () => Promise.race([invoke(), invoke()].map(inBackground)),
        straggler() {
          stragglers.set(tasks + pick([2, 3, 4]), { invoke, inBackground });
          return invoke();
        },
      })();
    },
  };
}
