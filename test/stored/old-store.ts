import { readFileSync } from 'node:fs';
import { testHarness } from '../support/harness.ts';

export const linesOf = (name) =>
  readFileSync(new URL(`${name}.jsonl`, import.meta.url), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

/** A harness on a sample's items. `asked` has the last message of each request that its model gets. */
export async function oldStore(name) {
  const asked = [];
  const send = async (_model, { messages }) => {
    asked.push(messages.at(-1).content);
    const usage = { input: 9, cachedInput: 0, cacheWrite: 0, output: 3, reasoning: 0 };
    return { text: 'Answer: ant', cutOff: false, usage };
  };
  const harness = await testHarness(undefined, { connection: { send } });
  for (const [partition, id, value] of linesOf(name)) await harness.store.put({ partition, id }, value);
  return { ...harness, asked };
}
