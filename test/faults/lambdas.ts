import { HANDLERS } from '../../lib/features/index.ts';

/** These make state machines, which only the host's own handlers can. They call no model. */
export const ON_THE_HOST = ['compile-script', 'open-batch'];

/**
 * A `lambda` hook that runs handlers as Lambda does: each invocation has an environment, and so a Worker, to
 * itself. `start` makes a new one. An environment whose `killed` resolves is not used again.
 */
export function lambdas(start, maxRunHandlers) {
  const idle = [];
  return async (call, role, payload) => {
    if (ON_THE_HOST.includes(role)) return call(Infinity);
    const environment = idle.pop() ?? start();
    const { worker, killed = new Promise(() => {}) } = environment;
    const handled = HANDLERS[role]({ worker, maxRunHandlers })(payload, {
      getRemainingTimeInMillis: () => Infinity,
    });
    const timedOut = killed.then(() => {
      throw Object.assign(new Error('Killed'), { name: 'Sandbox.Timedout' });
    });
    return Promise.race([handled.finally(() => environment.dead || idle.push(environment)), timedOut]);
  };
}
