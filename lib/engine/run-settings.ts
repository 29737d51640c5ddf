import { toUsd } from '../models/cost.ts';
import { nameInConfig } from '../models/model.ts';
import type { Store } from '../store/store.ts';
import { ledgerOf } from './bill.ts';
import type { RequestSettings } from './requests.ts';
import { getRun } from './run.ts';

/** What a request must say to have the models, prices and limits of an earlier run. */
export async function settingsOf(store: Store, runId: string): Promise<RequestSettings> {
  const { models, prices, concurrency, cache } = await getRun(store, runId);
  const { teacher, student } = models;
  return {
    teacher: teacher && nameInConfig(teacher),
    student: student && nameInConfig(student),
    budget: toUsd((await ledgerOf(store, runId)).budget),
    prices,
    concurrency,
    cache,
    flex: teacher?.flex ?? student?.flex,
  };
}
