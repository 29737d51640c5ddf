import { Runner } from '../../../../lib/hosts/local/asl/runner.ts';

export const arn = (name) => `arn:aws:states:us-east-1:000000000000:stateMachine:${name}`;

/** Runs the states in the order given, unless one says where to go. */
export function chain(states) {
  const names = Object.keys(states);
  const linked = names.map((name, index) => {
    const state = states[name];
    if (['Choice', 'Succeed', 'Fail'].includes(state.Type) || state.Next || state.End) return [name, state];
    return [name, { ...state, ...(names[index + 1] ? { Next: names[index + 1] } : { End: true }) }];
  });
  return { StartAt: names[0], States: Object.fromEntries(linked) };
}

export const machine = (states) => ({ QueryLanguage: 'JSONata', ...chain(states) });

export const pass = (fields = {}) => ({ Type: 'Pass', ...fields });

export const lambda = (FunctionName, fields = {}) => ({
  Type: 'Task',
  Resource: 'arn:aws:states:::lambda:invoke',
  Arguments: { FunctionName, Payload: '{% $states.input %}' },
  Output: '{% $states.result.Payload %}',
  ...fields,
});

export const nested = (name, args = {}, fields = {}) => ({
  Type: 'Task',
  Resource: 'arn:aws:states:::states:startExecution.sync:2',
  Arguments: { StateMachineArn: arn(name), Input: '{% $states.input %}', ...args },
  ...fields,
});

export const parallel = (branches, fields = {}) => ({
  Type: 'Parallel',
  Branches: branches.map(chain),
  ...fields,
});

export const map = (states, fields = {}) => ({ Type: 'Map', ItemProcessor: chain(states), ...fields });

export const distributed = (states, fields = {}) => ({
  Type: 'Map',
  ItemProcessor: { ...chain(states), ProcessorConfig: { Mode: 'DISTRIBUTED', ExecutionType: 'STANDARD' } },
  ...fields,
});

export const range = (length) => Array.from({ length }, (_, index) => index);

export const fail = (name) => () => {
  throw Object.assign(new Error('it broke'), { name });
};

/** A runner of `main` and other machines that skips waits, and notes them and every event. */
export function setUp(states, functions = {}, others = {}) {
  const waits = [];
  const events = [];
  const runner = new Runner({
    invoke: async (name, payload) => functions[name](payload),
    sleep: async (ms) => void waits.push(ms),
    onEvent: (type) => events.push(type),
  });
  for (const [name, each] of Object.entries({ main: states, ...others }))
    runner.define(arn(name), machine(each));
  return {
    runner,
    waits,
    events,
    run: (input = {}, options = {}) => runner.execute(arn('main'), input, options),
  };
}

/** A function whose calls all hang until `open()`. */
export function gate() {
  let open = () => {};
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  const calls = [];
  const call = (payload) => {
    calls.push(payload);
    return opened.then(() => payload);
  };
  return { call, calls, open };
}

/** Lets everything happen that waits on no timer and no gate. */
export const settle = () => new Promise((resolve) => setImmediate(resolve));
