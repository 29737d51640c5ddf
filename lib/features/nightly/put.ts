import { estimate, type Quote } from '../../engine/estimate.ts';
import type { Host } from '../../engine/host.ts';
import { checkKeys, prepare, type Setup } from '../../engine/prepare.ts';
import { checked } from '../../engine/requests.ts';
import { clearItems } from '../../engine/unfinished-starts.ts';
import { InputError } from '../../errors.ts';
import { formatUsd } from '../../models/cost.ts';
import type { Store } from '../../store/store.ts';
import { update } from '../../store/update.ts';
import { experiment } from '../experiment/index.ts';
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
import { storeTemplate } from './template.ts';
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
  { host, setup, timer }: { host: Host; setup: Setup; timer: Timer },
  name: string,
  given: { command: string },
): Promise<{ schedule: ScheduleRecord; quote: Quote }> {
  checkName(name);
  const { store } = host;
  const request = given.command === 'experiment' ? checked(experiment.request, given) : undefined;
  const spec = request?.experiment;
  if (!request || !spec?.schedule) {
    const fix = 'Give it one, such as schedule: { cron: "0 3 * * *", timeZone: Europe/Paris }.';
    throw new InputError('invalid_schedule', `Only an experiment with a schedule can be added. ${fix}`);
  }
  const { plan, settings } = await prepare(host, setup, request);
  const timing = checkTiming(spec.schedule);
  checkKeys(setup, settings.models);
  const price = estimate(await plan.estimate(settings.models), settings);
  const old = await findSchedule(store, name);

  const template = await storeTemplate(store, plan);
  // The timer comes first, so that no schedule is listed that will never fire.
  await timer.set(name, timing).catch(async (error) => {
    await clearItems(store, template.id);
    throw error;
  });
  const named = spec.gate?.baseline;
  const next: ScheduleRecord = {
    format: SCHEDULE_FORMAT,
    name,
    experiment: spec.name ?? name,
    ...timing,
    order: { template, terms: { ...settings, cache: false, schedule: name }, warnings: plan.warnings },
    likelyUsd: price.likely.usd,
    baseline: named === undefined ? undefined : pinOf(named, 'file'),
    updatedAt: new Date().toISOString(),
    retired: [],
  };
  const schedule =
    (await update<ScheduleRecord>(store, scheduleKey(name), (now) => (now ? replacing(now, next) : next))) ??
    next;
  await sweepTemplates(store, schedule);

  const warnings = [...plan.warnings];
  if (named && old?.baseline && named !== old.baseline.runId)
    warnings.push(
      `The baseline moved from run ${old.baseline.runId} to ${named}, which gate.baseline names.`,
    );
  if (next.likelyUsd > settings.budget)
    warnings.push(
      `A night will likely stop at its budget of ${formatUsd(settings.budget)}. Raise the budget.`,
    );
  return { schedule, quote: { estimate: price, budget: settings.budget, warnings } };
}
