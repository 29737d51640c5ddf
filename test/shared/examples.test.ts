import { cpSync, readdirSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { readExperimentFile } from '../../lib/features/experiment/experiment-file.ts';
import { expand } from '../../lib/features/experiment/grid.ts';
import { classesOf, fingerprint, kindOf, textOf, toyModels } from '../support/fake-models.ts';
import { promptOf } from '../support/fake-provider.ts';
import { solverReply } from '../support/fake-solver.ts';
import { tempFolder, testHarness } from '../support/harness.ts';

const FILES = [
  ...readdirSync('examples/experiments').map((name) => `experiments/${name}`),
  'tickets/experiment.yaml',
  'tickets/nightly.yaml',
].filter((name) => name.endsWith('.yaml'));

/** Any class will do, and any script that parses: this checks that the files run, not how well. */
function anyAnswer(body) {
  const solved = solverReply(body.messages);
  if (solved !== undefined) return solved;
  const kind = kindOf(body);
  if (kind === 'script') return '(0)=LLM("Answer: {(input)}")';
  if (kind !== 'plain' && kind !== 'guided') return toyModels(body);
  const classes = classesOf(body);
  return `Answer: ${classes[Number.parseInt(fingerprint(textOf(body) + promptOf(body).length).slice(1), 16) % classes.length]}`;
}

test.each(FILES)('%s is priced at its full size, and runs through on a few rows', async (name) => {
  const folder = tempFolder();
  cpSync('examples', folder, { recursive: true });
  symlinkSync(resolve('../shared/data/classification'), join(folder, 'experiments', 'data'));
  const experiment = await readExperimentFile(join(folder, name));
  const send = async (model, { messages }) => ({
    text: anyAnswer({ model: model.id, messages }),
    cutOff: false,
    usage: { input: 1, cachedInput: 0, cacheWrite: 0, output: 1, reasoning: 0 },
  });
  const { client, request } = await testHarness(undefined, { connection: { send } });

  const { likely, worst } = (await client.estimate({ command: 'experiment', experiment })).estimate;
  expect(likely.calls).toBeGreaterThanOrEqual(
    expand(experiment).length * (experiment.datasets[0].rows ?? 12),
  );
  expect(0 < likely.usd && likely.usd < worst.usd).toBe(true);

  const datasets = experiment.datasets.map((dataset) => ({ ...dataset, rows: 2 }));
  const { status, result } = await request({
    command: 'experiment',
    experiment: { ...experiment, datasets, repeats: 1, attempts: 1, perClass: 3 },
  });
  expect(status).toBe('succeeded');
  expect(result.cells.map(({ done, failed }) => [done, failed])).toEqual(
    expand(experiment).map(() => [2, 0]),
  );
});
