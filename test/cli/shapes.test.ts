// Each shape of answer, from a labelled file to a steps file and back, as a user goes.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { range } from 'd3-array';
import { describe, expect, onTestFinished, test } from 'vitest';
import { loadClassifier } from '../../lib/index.ts';
import { startBatchProvider } from '../support/fake-batches.ts';
import { promptOf } from '../support/fake-provider.ts';
import { writeJsonl } from '../support/harness.ts';
import { quickCli } from '../support/quick-cli.ts';

const SCHEMA = {
  properties: { shop: { type: 'string' }, total: { type: 'number' } },
  required: ['shop', 'total'],
};
const tagsOf = (n) => ['even', 'triple'].filter((_, i) => n % (i + 2) === 0);

/** `row` holds the truth as a file would. `reply` is right, or has one mistake. */
const SHAPES = {
  tags: {
    flags: ['--multi-label'],
    row: (n) => ({ tags: tagsOf(n).join('|') }),
    reply: (n, right) => ({ tags: tagsOf(n).filter((tag) => right || tag !== 'even') }),
    metric: 'micro-f1',
    prediction: ['even', 'triple'],
    cells: ['prediction', '"even; triple"'],
    told: 'missed the tag even',
  },
  grade: {
    flags: ['--scale', '0..2'],
    row: (n) => ({ score: n % 3 }),
    reply: (n, right) => ({ answer: right ? n % 3 : 2 }),
    metric: 'quadratic-kappa',
    prediction: 0,
    cells: ['prediction', '0'],
    told: '0 taken for 2',
  },
  fields: {
    flags: ['--schema', 'schema.json'],
    row: (n) => ({ shop: `Shop ${n}`, total: `$${n}.00` }),
    reply: (n, right) => ({ shop: `Shop ${n}`, total: right ? n : -1 }),
    metric: 'field-accuracy',
    prediction: { shop: 'Shop 600', total: 600 },
    cells: ['prediction.shop,prediction.total', 'Shop 600,600'],
    told: 'wrong total',
  },
};

describe.each(Object.keys(SHAPES))('%s', (name) => {
  const { flags, row, reply, metric, prediction, cells, told } = SHAPES[name];

  /** The student is right only with the teacher's steps, and the drifted one never. */
  function models(body) {
    const prompt = promptOf(body);
    if (prompt.startsWith('You are a teacher')) return '1. Count with care.';
    const n = Number(/number: (\d+)$/.exec(prompt)[1]);
    return JSON.stringify(
      reply(n, body.model === 'big' || (body.model === 'small' && prompt.includes('with care'))),
    );
  }

  test('is taught, classified, picked, gated, exported and served', { tags: 'slow' }, async () => {
    const provider = await startBatchProvider(models);
    onTestFinished(() => provider.stop());
    const { run, cwd } = quickCli({ OPENAI_BASE_URL: provider.url, OPENAI_API_KEY: 'sk-test' });
    const priced = (student = 'small') => [
      '--teacher',
      'big',
      '--student',
      student,
      '--price',
      'big=2/8',
      '--price',
      `${student}=1/4`,
      '--json',
    ];
    const rows = (from, to) => range(from, to).map((n) => ({ kind: 'plain', number: n, ...row(n) }));
    const file = (path) => readFileSync(join(cwd, path), 'utf8');
    writeJsonl(rows(0, 100), cwd, 'train.jsonl');
    writeJsonl(rows(600, 630), cwd, 'test.jsonl');
    writeFileSync(join(cwd, 'schema.json'), JSON.stringify(SCHEMA));

    const teach = [
      'teach',
      'train.jsonl',
      ...flags,
      '--text-column',
      'kind',
      '--text-column',
      'number',
      ...priced(),
    ];
    expect((await run(...teach, '--method', 'prts')).json.error.message).toContain('only one class a row');
    const taught = await run(...teach, '--no-reasoning', '--examples', '1', '--out', 'steps.json');
    expect(taught.json.result.validation).toMatchObject({ metric, best: 'steps', verdict: 'helped' });
    expect(provider.direct.requests.map(promptOf).find((prompt) => prompt.includes('Study these'))).toContain(
      told,
    );
    expect(JSON.parse(file('steps.json'))).toMatchObject({ version: 2, inputColumns: ['kind', 'number'] });

    const classify = ['classify', 'test.jsonl', '--steps', 'steps.json', ...priced()];
    const classified = await run(...classify, '--confidence', '--out', 'out.jsonl');
    expect(classified.json.result).toMatchObject({ metric, score: 1 });
    expect(JSON.parse(file('out.jsonl').split('\n')[0])).toMatchObject({
      ...rows(600, 601)[0],
      prediction,
      confidence: 1,
    });
    expect(provider.direct.requests.at(-1).response_format.type).toBe('json_schema');

    // A table's answers read back as the labels that they equal.
    await run(...classify, '--out', 'out.csv');
    expect(file('out.csv').split('\n').slice(0, 2)).toEqual(
      cells.map((cell, i) => expect.stringContaining(`,${cell},${i ? '' : 'error'}`)),
    );
    const again = await run(...classify.with(1, 'out.csv'), '--label-column', 'prediction');
    expect(again.json.result).toMatchObject({ score: 1, accuracy: 1 });

    writeJsonl(
      rows(600, 603).map(({ kind, number }) => ({ kind, number })),
      cwd,
      'new.jsonl',
    );
    await run(
      'pick',
      'new.jsonl',
      '--steps',
      'steps.json',
      '--teacher-labels',
      '--out',
      'picked.jsonl',
      ...priced(),
    );
    expect(JSON.parse(file('picked.jsonl').split('\n')[0])).toMatchObject({
      label: prediction,
      student_guess: prediction,
    });

    writeFileSync(
      join(cwd, 'night.yaml'),
      'datasets: [{ test: test.jsonl }]\nmethods: [{ steps: steps.json }]',
    );
    const first = await run('experiment', 'night.yaml', ...priced());
    expect(first.json.result.cells).toMatchObject([{ measure: metric, score: 1 }]);
    writeFileSync(join(cwd, 'steps.json'), file('steps.json').replace('with care', 'in haste'));
    const second = await run('experiment', 'night.yaml', '--baseline', first.json.runId, ...priced());
    expect([second.status, second.json.result.gate.cells[0].failures]).toEqual([4, ['drop']]);

    const exported = await run(
      'steps',
      'export',
      'steps.json',
      '--text',
      'kind: plain\nnumber: 600',
      '--json',
    );
    const ask = await loadClassifier(join(cwd, 'steps.json'), {
      model: 'big',
      baseUrl: provider.url,
      apiKey: 'k',
    });
    expect((await ask({ number: 600, kind: 'plain' })).answer).toEqual(prediction);
    const { messages, response_format } = provider.direct.requests.at(-1);
    expect(exported.json).toEqual({ messages, schema: response_format.json_schema.schema });
  });
});
