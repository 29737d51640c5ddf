import { expect, test } from 'vitest';
import { SqliteStore } from '../../lib/store/sqlite.ts';
import { intercepted } from '../models/harness.ts';
import { toyModels, toyRows } from '../support/fake-models.ts';
import { testHarness, writeJsonl } from '../support/harness.ts';

test("a cell's calls are stored before its rows, so that a handler's death cannot make it look cheaper", async () => {
  const written = [];
  const store = intercepted(new SqliteStore(':memory:'), (operation, { id }, act) => {
    if (operation !== 'get') written.push(/^(calls|results)#/.exec(id)?.[1]);
    return act();
  });
  const { request } = await testHarness(toyModels, { store });
  const datasets = [{ test: writeJsonl(toyRows(['ant', 'bee'], 2)) }];
  const { result } = await request({ command: 'experiment', experiment: { datasets, methods: ['default'] } });
  expect([written.filter(Boolean), result.cells[0].cost.calls]).toEqual([['calls', 'results'], 4]);
});
