import { expect, test } from 'vitest';
import { recordKey } from '../../../lib/procedures/stored.ts';
import { TOY_SCRIPT } from '../../support/fake-models.ts';
import { apiError, promptOf } from '../../support/fake-provider.ts';
import { withProbability } from '../../support/fake-student.ts';
import { collect } from '../../support/harness.ts';
import { STEPS, servedProcedures, writesTo } from './harness.ts';

const MINDFUL = { ...STEPS, steps: ['1. Mind bee.'], origin: { by: 'hand' } };

test('versions are published, read, rolled back and deleted', async () => {
  const { remote, store } = await servedProcedures();
  const tricky = async (more = {}) => {
    const { answer, version } = await remote.answer('animals', { input: 'bee tricky', ...more });
    return [answer, version];
  };
  const first = await remote.putProcedure('animals', { steps: STEPS, dailyBudget: 2 });
  expect(first).toMatchObject({ version: 1, kind: 'steps', student: 'fake-student', dailyBudget: 2 });
  for (let repeat = 0; repeat < 2; repeat++)
    expect(await remote.putProcedure('animals', { steps: MINDFUL })).toMatchObject({
      version: 2,
      dailyBudget: 2,
    });
  expect([await tricky(), await tricky({ version: 1 })]).toEqual([
    ['bee', 2],
    ['ant', 1],
  ]);

  await remote.rollBackProcedure('animals', 1);
  expect(await tricky()).toEqual(['ant', 1]);
  expect(await remote.getProcedure('animals', { version: 2 })).toMatchObject({
    steps: MINDFUL,
    current: 1,
    versions: [{ version: 2 }, { version: 1 }],
  });
  expect((await remote.listProcedures()).procedures).toMatchObject([{ name: 'animals', version: 1 }]);
  await expect(remote.rollBackProcedure('animals', 3)).rejects.toMatchObject({ code: 'version_not_found' });

  await remote.deleteProcedure('animals');
  expect(await collect(store.list('procedure#animals'))).toEqual([]);
  await expect(tricky()).rejects.toMatchObject({ code: 'procedure_not_found' });
  await remote.putProcedure('animals', { steps: MINDFUL });
  expect(await tricky()).toEqual(['bee', 1]);
  expect((await remote.getProcedure('animals')).spentToday).toBeGreaterThan(0);
});

test('versions that are published at once each get a number', async () => {
  const { service } = await servedProcedures();
  const published = [1, 2, 3].map((n) =>
    service.putProcedure('a', { steps: { ...STEPS, task: `Task ${n}` } }),
  );
  expect((await Promise.all(published)).map(({ version }) => version).sort()).toEqual([1, 2, 3]);
});

test('an answer sends what a batch sends, and says what it cost', async () => {
  const { remote, meter, host } = await servedProcedures();
  const examples = { show: 1, rows: ['ant', 'bee'].map((label) => ({ label, text: `${label} before` })) };
  await remote.putProcedure('animals', { steps: { ...STEPS, version: 2, examples } });
  const reply = await remote.answer('animals', { input: { body: 'bee easy' } });
  expect(reply).toEqual({
    answer: 'bee',
    confidence: expect.closeTo(0.9),
    answeredBy: 'student',
    reasoning: 'Answer: bee',
    procedure: 'animals',
    version: 1,
    usage: { inputTokens: expect.any(Number), cachedTokens: 0, outputTokens: 3 },
    cost: { usd: expect.closeTo(meter.usd, 9), calls: 1 },
    warnings: [],
  });

  const data = { rows: ['bee easy'] };
  const { runId } = await remote.start({ command: 'classify', procedure: 'animals', data, confidence: true });
  await host.drain();
  expect(meter.requests).toEqual([meter.requests[0], meter.requests[0]]);
  expect((await remote.rows(runId)).rows).toMatchObject([{ text: 'bee easy', prediction: 'bee' }]);
});

test('an unsure answer goes to the teacher, in its own shape', async () => {
  const { remote } = await servedProcedures(({ model }) =>
    model === 'fake-teacher' ? 'Answer: 4' : withProbability('2', 0.3),
  );
  const steps = { version: 2, task: 'Grade it.', scale: '1..5', steps: [], threshold: { confidence: 0.8 } };
  await remote.putProcedure('grades', { steps, unsure: 'teacher' });
  expect(await remote.answer('grades', { input: 'An essay.' })).toMatchObject({
    answer: 4,
    answeredBy: 'teacher',
    cost: { calls: 2 },
  });
});

test('a confidence that takes more calls says so, and can be turned off', async () => {
  const { remote } = await servedProcedures(() => 'Answer: bee');
  const answerWith = async (settings) => {
    await remote.putProcedure('animals', { steps: STEPS, ...settings });
    const { confidence, cost, warnings } = await remote.answer('animals', { input: 'Buzz' });
    return [confidence, cost.calls, warnings.length];
  };
  expect([await answerWith({}), await answerWith({ confidence: false })]).toEqual([
    [1, 5, 1],
    [undefined, 1, 0],
  ]);
});

test('no text is stored unless the request asks', async () => {
  const { remote, store } = await servedProcedures();
  await remote.putProcedure('animals', { steps: STEPS });
  await remote.putProcedure('shout', { script: TOY_SCRIPT });
  const writes = writesTo(store);
  await remote.answer('animals', { input: 'bee private' });
  expect(writes.filter((write) => write.includes('share#'))).toHaveLength(2);
  expect((await remote.answer('shout', { input: 'a private' })).answer).toBe('A A-PRIVATE');
  expect(writes.join()).not.toMatch(/private/i);

  for (const input of ['ant kept', 'bee kept']) await remote.answer('animals', { input, store: true });
  const first = await remote.keptAnswers('animals', { limit: 1 });
  const second = await remote.keptAnswers('animals', { after: first.next });
  expect([...first.answers, ...second.answers].map(({ input, answer }) => [input, answer])).toEqual([
    ['bee kept', 'bee'],
    ['ant kept', 'ant'],
  ]);
});

test('a run can carry a steps file and its rows, or name a script', async () => {
  const { remote, host } = await servedProcedures();
  const rows = ['ant', 'bee'].map((label) => ({ text: `${label} tricky`, label }));
  await remote.putProcedure('shout', { script: TOY_SCRIPT, student: 'fake-teacher' });
  const runs = [
    await remote.start({ command: 'classify', steps: MINDFUL, data: { rows } }),
    await remote.start({ command: 'script run', procedure: 'shout', inputs: { input: 'a b' } }),
  ];
  await host.drain();
  expect(await Promise.all(runs.map(({ runId }) => remote.get(runId)))).toMatchObject([
    { result: { rows: 2, score: expect.any(Number), accuracy: 0.5 } },
    { result: { answer: 'A A-B' }, models: { student: 'fake-teacher' } },
  ]);
});

test('each refusal has its status and code, and costs nothing', async () => {
  const { remote, send, meter, store } = await servedProcedures();
  await remote.putProcedure('steps', { steps: { ...STEPS, version: 2, inputColumns: ['title', 'body'] } });
  await remote.putProcedure('script', { script: '(0)=LLM("{(a)} {(b)}")' });
  await remote.putProcedure('sums', { script: '(0)=CALC("{(input)} + 1")' });
  await remote.putProcedure('broke', { steps: STEPS, dailyBudget: 0 });
  await store.put(recordKey('later'), { format: 2, name: 'later' });
  const classify = (more) => ({ command: 'classify', data: { rows: ['a'] }, ...more });
  for (const [method, path, body, status, code] of [
    ['PUT', '/procedures/a', {}, 400, 'invalid_request'],
    ['PUT', '/procedures/a.b', { steps: STEPS }, 422, 'invalid_procedure'],
    ['PUT', '/procedures/a', { steps: { ...STEPS, task: '' } }, 422, 'invalid_steps'],
    ['PUT', '/procedures/a', { steps: { ...STEPS, version: 3 } }, 422, 'invalid_steps'],
    ['PUT', '/procedures/a', { steps: STEPS, unsure: 'blank' }, 422, 'no_threshold'],
    ['PUT', '/procedures/a', { script: '(0)=LLM(' }, 422, 'invalid_script'],
    ['PUT', '/procedures/later', { steps: STEPS }, 422, 'procedure_too_new'],
    ['DELETE', '/procedures/a', undefined, 404, 'procedure_not_found'],
    ['GET', '/procedures/steps?version=2', undefined, 404, 'version_not_found'],
    ['POST', '/procedures/a/answers', { input: 'a' }, 404, 'procedure_not_found'],
    ['POST', '/procedures/steps/answers', { text: 'a' }, 400, 'invalid_request'],
    ['POST', '/procedures/steps/answers', { input: { title: 'a' } }, 422, 'missing_text'],
    ['POST', '/procedures/steps/answers', { input: ' ' }, 422, 'missing_text'],
    ['POST', '/procedures/script/answers', { input: 'a' }, 422, 'missing_input'],
    ['POST', '/procedures/sums/answers', { input: 'a' }, 422, 'bad_arithmetic'],
    ['POST', '/procedures/broke/answers', { input: 'a' }, 409, 'daily_budget_reached'],
    ['POST', '/runs', classify({ procedure: 'script' }), 422, 'invalid_procedure'],
    ['POST', '/runs', classify({ procedure: 'steps', labels: ['x', 'y'] }), 400, 'invalid_request'],
    ['POST', '/runs', classify({ steps: STEPS, data: {} }), 400, 'invalid_request'],
    ['POST', '/runs', { command: 'script run' }, 400, 'invalid_request'],
  ]) {
    const reply = await send(method, path, body);
    expect
      .soft([reply.status, (await reply.json()).code], JSON.stringify([path, body]))
      .toEqual([status, code]);
  }
  expect(meter.requests).toEqual([]);
});

test('a model that is too slow gets 504, and its call counts at its worst case', async () => {
  const { remote, send, meter } = await servedProcedures((body) =>
    promptOf(body).includes('slow') ? { fault: 'hang' } : apiError(429, {}, { 'retry-after': '60' }),
  );
  await remote.putProcedure('animals', { steps: STEPS });
  const ask = (input, timeoutMs?) => send('POST', '/procedures/animals/answers', { input, timeoutMs });
  expect(await (await ask('throttled')).json()).toMatchObject({
    status: 504,
    detail: expect.stringContaining('no time to try again'),
  });
  expect((await remote.getProcedure('animals')).spentToday).toBe(0);
  expect(await (await ask('slow', 300)).json()).toMatchObject({ status: 504, code: 'deadline_exceeded' });
  expect((await remote.getProcedure('animals')).spentToday).toBeGreaterThanOrEqual(meter.usd);
});
