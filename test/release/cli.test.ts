import { expect, test } from 'vitest';
import { expectNoneLost, recorded } from './recorded.ts';
import { routeFacts } from './routes.ts';
import { tour } from './tour.ts';

/** Fields whose values programs branch on. */
const NAMES = /^\.(command|status|result\.kind|error\.code)$/;

/** The path and type of every field. */
function* fieldFacts(value, path = '') {
  if (value === null) {
    yield `${path} is null`;
  } else if (Array.isArray(value)) {
    yield `${path} is a list`;
    for (const item of value) yield* fieldFacts(item, `${path}[]`);
  } else if (typeof value === 'object') {
    if (path) yield `${path} is an object`;
    for (const [name, field] of Object.entries(value)) yield* fieldFacts(field, `${path}.${name}`);
  } else {
    yield NAMES.test(path) ? `${path} is "${value}"` : `${path} is a ${typeof value}`;
  }
}

function outcomeFacts({ line, status, json }) {
  // A compiled script's states are for Step Functions to read, and may change.
  const held = line.startsWith('script compile') ? { ...json, States: {} } : json;
  return [`exits with ${status}`, ...fieldFacts(held)].map((fact) => `${line}: ${fact}`);
}

/** The teacher's requests that describe the script language, which has grown. Every other request keeps its key. */
const REWORDED = [
  ...Array(2).fill('solve ab --teacher gpt-6.2-sol --save solved.lwt'),
  ...Array(5).fill('script teach queries.jsonl --teacher script-teacher'),
];

/** For each key that only the first list has, the command that made it. */
const onlyIn = (keys, others) => keys.filter((key) => !others.includes(key)).map((key) => key.split(': ')[0]);

// One test, since the tour is slow and its three results come from the same runs.
test("the released exit statuses, JSON fields, routes and stored replies' keys all hold", {
  tags: 'slow',
  timeout: 400_000,
}, async () => {
  const { outcomes, keyed, openApi } = await tour();
  expectNoneLost('json', outcomes.flatMap(outcomeFacts));
  expectNoneLost('routes', [...routeFacts(openApi)]);
  // A key that is new is a reply that users would pay for again.
  const released = recorded('keys', keyed);
  expect.soft(onlyIn(keyed, released)).toEqual(REWORDED);
  expect.soft(onlyIn(released, keyed)).toEqual(REWORDED);
});
