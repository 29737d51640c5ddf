import { setImmediate } from 'node:timers/promises';
import { digest } from '../../lib/digest.ts';
import { ThinkstepsError } from '../../lib/errors.ts';
import { seeded } from '../stats/simulated.ts';
import { FATAL, PASSING, throttled, unavailable } from './provider-faults.ts';

const KINDS = Object.keys(PASSING);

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
  .concat('throttling', 'provider outage', 'outage', 'twice', 'twice at once', 'straggler', 'kill', 'cancel');

/** The faults of one seed. Each kind strikes a limited number of times, so that every run can finish. */
export function seededFaults(seed) {
  const random = seeded(Number.parseInt(digest(seed).slice(0, 8), 16));
  const pick = (list) => list[Math.floor(random() * list.length)];
  const struck = [];
  const chance = (rate, most) => () => most > 0 && random() < rate && most-- > 0;
  const strike = (faults, name = pick(Object.keys(faults))) => {
    struck.push(name);
    return faults[name];
  };
  // The provider's many kinds take turns, so that a few seeds meet them all.
  let turn = pick([...KINDS.keys()]);
  const fatalKind = pick(Object.keys(FATAL));
  const [passing, fatal] = [chance(pick([0, 0.1, 0.3]), 30), chance(0.03, 1)];
  const [throttling, providerDown] = [chance(0.02, 2), chance(0.02, 1)];
  const [store, repeats] = [chance(pick([0, 0.02, 0.1]), 25), chance(pick([0, 0.3, 0.8]), 16)];
  const [outage, kill, cancel] = [chance(0.002, 1), chance(pick([0, 0.01, 0.04]), 4), chance(0.015, 1)];
  const faultsOf = new Map();
  const stragglers = new Map();
  let [down, tasks] = [0, 0];
  /** What the provider answers to the next requests, whatever they are. */
  let spell = [];
  const noting = (name, happens) => () => happens() && struck.push(name) > 0;

  return {
    pick,
    struck,
    kills: noting('kill', kill),
    cancels: noting('cancel', cancel),
    /** No call fails so often that it is given up, which would rightly change the result. */
    provider(body, text) {
      if (fatal()) return strike(FATAL, fatalKind)();
      if (noting('throttling', throttling)()) spell = Array(12).fill(throttled);
      if (noting('provider outage', providerDown)()) spell = Array(8).fill(unavailable);
      const call = JSON.stringify(body.messages);
      if (faultsOf.get(call) === 4 || (spell.length === 0 && !passing())) return text;
      faultsOf.set(call, (faultsOf.get(call) ?? 0) + 1);
      return (spell.pop() ?? strike(PASSING, KINDS[turn++ % KINDS.length]))(text, body);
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
