import type { Quote } from '../../client/client.ts';
import { estimate } from '../../engine/estimate.ts';
import { checkKeys, prepare, type Setup } from '../../engine/prepare.ts';
import type { RunRequest } from '../../engine/requests.ts';
import { InputError } from '../../errors.ts';
import { formatUsd } from '../../models/cost.ts';
import type { Store } from '../../store/store.ts';
import { update } from '../../store/update.ts';
import { pinOf } from './baseline.ts';
import {
  changeSchedule,
  checkFormat,
  checkName,
  findSchedule,
  SCHEDULE_FORMAT,
  type ScheduleRecord,
  scheduleKey,
} from './record.ts';
import { clearItems, storeTemplate } from './template.ts';
import { checkTiming, type Timer } from './timer.ts';

/** Far longer than a night takes to start. */
const RETIRED_MS = 60 * 60_000;

/** Deletes the replaced templates that no night can still be copying. */
export async function sweepTemplates(store: Store, { name, retired }: ScheduleRecord): Promise<void> {
  for (const { template } of retired.filter(({ at }) => Date.now() - at > RETIRED_MS)) {
    await clearItems(store, template.id);
    await changeSchedule(store, name, (now) => ({
      ...now,
      retired: now.retired.filter((other) => other.template.id !== template.id),
    }));
  }
}

function replacing(old: ScheduleRecord, next: ScheduleRecord): ScheduleRecord | undefined {
  if (checkFormat(old).order.template.id === next.order.template.id) return undefined;
  const moved = next.baseline && next.baseline.runId !== old.baseline?.runId;
  const retired = [...old.retired, { template: old.order.template, at: Date.now() }];
  return { ...next, baseline: moved ? next.baseline : old.baseline, retired };
}

export async function storeSchedule(
  { store, setup, timer }: { store: Store; setup: Setup; timer: Timer },
  name: string,
  request: RunRequest,
): Promise<{ schedule: ScheduleRecord; quote: Quote }> {
  checkName(name);
  const spec = request.command === 'experiment' ? request.experiment : undefined;
  if (!spec?.schedule) {
    const fix = 'Give it one, such as schedule: { cron: "0 3 * * *", timeZone: Europe/Paris }.';
    throw new InputError('invalid_schedule', `Only an experiment with a schedule can be added. ${fix}`);
  }
  const { order, terms } = await prepare(store, setup, request);
  const timing = checkTiming(spec.schedule);
  checkKeys(setup, terms.models);
  const price = estimate(await order.workload(terms.models), terms);
  const old = await findSchedule(store, name);

  const template = await storeTemplate(store, order);
  // The timer comes first, so that no schedule is listed that will never fire.
  await timer.set(name, timing).catch(async (error) => {
    await clearItems(store, template.id);
    throw error;
  });
  const given = spec.gate?.baseline;
  const next: ScheduleRecord = {
    format: SCHEDULE_FORMAT,
    name,
    experiment: spec.name ?? name,
    ...timing,
    order: { template, terms: { ...terms, cache: false, schedule: name }, warnings: order.warnings },
    likelyUsd: price.likely.usd,
    baseline: given === undefined ? undefined : pinOf(given, 'file'),
    updatedAt: new Date().toISOString(),
    retired: [],
  };
  const schedule =
    (await update<ScheduleRecord>(store, scheduleKey(name), (now) => (now ? replacing(now, next) : next))) ??
    next;
  await sweepTemplates(store, schedule);

  const warnings = [...order.warnings];
  if (given && old?.baseline && given !== old.baseline.runId)
    warnings.push(
      `The baseline moved from run ${old.baseline.runId} to ${given}, which gate.baseline names.`,
    );
  if (next.likelyUsd > terms.budget)
    warnings.push(`A night will likely stop at its budget of ${formatUsd(terms.budget)}. Raise the budget.`);
  return { schedule, quote: { estimate: price, budget: terms.budget, warnings } };
}
