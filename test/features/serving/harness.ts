import { connect } from '../../../lib/index.ts';
import { servedHarness } from '../../api/served.ts';
import { toyModels } from '../../support/fake-models.ts';

export const STEPS = { version: 1, task: 'Which animal?', labels: ['ant', 'bee'], steps: ['1. Read.'] };

/** The toy models, with log probabilities for the student's answers. */
function sureModels(body) {
  const text = toyModels(body);
  const logprobs = body.logprobs && { content: [{ token: text, logprob: Math.log(0.9) }] };
  return { text, choices: [{ finish_reason: 'stop', message: { content: text }, logprobs }] };
}

/** A server, with the client that a program would use. */
export async function servedProcedures(respond = sureModels) {
  const harness = await servedHarness(respond);
  const send = (method, path, body?) =>
    fetch(`${harness.url}/v1${path}`, {
      method,
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(body),
    });
  return { ...harness, send, remote: await connect({ url: harness.url }) };
}

/** Notes all that is written to a store. */
export function writesTo(store) {
  const writes = [];
  for (const method of ['put', 'swap']) {
    const write = store[method].bind(store);
    store[method] = (...args) => {
      writes.push(JSON.stringify(args));
      return write(...args);
    };
  }
  return writes;
}
