import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { InvalidDefinition } from '../../lib/hosts/local/asl/errors.ts';
import { Runner } from '../../lib/hosts/local/asl/runner.ts';

const ARN = 'arn:aws:states:us-east-1:111111111111:stateMachine:recorded';
const file = new URL('../../../shared/data/asl-conformance/cases.jsonl', import.meta.url);
const cases = readFileSync(file, 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));

/** The feature that the runner names when it refuses a definition. Calling one that AWS ran invalid is a fault. */
function refusalOf(definition) {
  try {
    new Runner({ invoke: async () => null }).define(ARN, definition);
    return undefined;
  } catch (error) {
    if (!(error instanceof InvalidDefinition) || error.code !== 'unsupported_asl') throw error;
    return error.message.replace(/^.* does not implement (.*)\.$/, '$1');
  }
}

/** Drops what belongs to the recording's Lambda: its HTTP headers, request id and Python stack. */
function comparable(output) {
  return JSON.parse(JSON.stringify(output ?? null), (key, value) => {
    if (key === 'SdkHttpMetadata' || key === 'SdkResponseMetadata') return undefined;
    if (key !== 'Cause') return value;
    const { errorType, errorMessage } = JSON.parse(value);
    return { errorType, errorMessage };
  });
}

async function replay({ definition, input, taskResults = [] }) {
  const replies = [...taskResults];
  const eventTypes = [];
  const runner = new Runner({
    sleep: async () => {},
    onEvent: (type) => eventTypes.push(type),
    invoke: async () => {
      const { output, error, cause } = replies.shift();
      if (error) throw Object.assign(new Error(JSON.parse(cause).errorMessage), { name: error });
      return output.Payload;
    },
  });
  runner.define(ARN, definition);
  return { ...(await runner.execute(ARN, input)), eventTypes, unusedReplies: replies };
}

const refusals = cases.map((recorded) => refusalOf(recorded.definition));
const accepted = cases.filter((_, index) => refusals[index] === undefined);

describe('executions recorded on AWS', () => {
  const agreed = [];

  test.for(accepted.map((recorded) => [recorded.name, recorded]))('%s', async ([, recorded]) => {
    const outcome = await replay(recorded);

    expect(outcome.status).toBe(recorded.status);
    expect(comparable(outcome.output)).toEqual(comparable(recorded.output));
    expect(outcome.error).toBe(recorded.error);
    // Only a Fail state's cause is the definition's own words.
    if (recorded.eventTypes.includes('FailStateEntered')) expect(outcome.cause).toBe(recorded.cause);
    expect(outcome.unusedReplies).toEqual([]);
    expect(outcome.events).toBe(recorded.eventTypes.length);
    // The recordings list a branch's events in no fixed order, even TaskFailed before TaskScheduled.
    const ordered = (types) => (types.includes('ParallelStateEntered') ? types.toSorted() : types);
    expect(ordered(outcome.eventTypes)).toEqual(ordered(recorded.eventTypes));
    agreed.push(recorded.name);
  });

  test('each agrees, or is refused by name', () => {
    const refused = refusals.filter((reason) => reason !== undefined);
    const reasons = {};
    for (const reason of refused) reasons[reason] = (reasons[reason] ?? 0) + 1;
    console.log(
      `Of ${cases.length} recordings, ${agreed.length} agree and ${refused.length} are refused:`,
      reasons,
    );

    expect(reasons).toEqual({
      'QueryLanguage JSONPath': 18,
      'Resource arn:aws:lambda:us-east-1:111111111111:function:fn': 4,
      'field HeartbeatSeconds': 2,
      'field ToleratedFailureCount': 2,
      'field ToleratedFailurePercentage': 2,
    });
    expect([agreed.length, refused.length]).toEqual([109, 28]);
  });
});
