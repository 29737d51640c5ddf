import type { RunSettings } from '../../engine/start.ts';
import { InputError } from '../../errors.ts';
import type { Key, Store } from '../../store/store.ts';
import { update } from '../../store/update.ts';
import type { Template } from './template.ts';
import type { Timing } from './timer.ts';

export const SCHEDULE_FORMAT = 1;

/** Short enough to end a run's id, and plain enough to name a schedule on AWS. */
const NAME = /^[A-Za-z0-9][\w-]{0,39}$/;

export interface Baseline {
  runId: string;
  /** `file`: the experiment's `gate.baseline`. `first-night`: the first night that passed. */
  by: 'file' | 'first-night' | 'hand';
  pinnedAt: string;
}

/** All that a night is started from. */
export interface NightPlan {
  template: Template;
  terms: RunSettings;
  warnings: string[];
}

/** A schedule's record. Its format covers its nights too. */
export interface ScheduleRecord extends Timing {
  format: typeof SCHEDULE_FORMAT;
  name: string;
  /** The experiment's own name. */
  experiment: string;
  order: NightPlan;
  /** For one night. */
  likelyUsd: number;
  /** Absent until a night has passed. */
  baseline?: Baseline;
  updatedAt: string;
  /** Templates that were replaced, kept for the nights that may still be copying them. */
  retired: { template: Template; at: number }[];
}

const SCHEDULES = 'schedules';
export const scheduleKey = (name: string): Key => ({ partition: SCHEDULES, id: name });

export function checkName(name: string): void {
  if (NAME.test(name)) return;
  throw new InputError(
    'invalid_schedule',
    `"${name}" cannot name a schedule. Use up to 40 letters, digits, hyphens and underscores.`,
  );
}

/** The name that an experiment's schedule has unless it is given another. */
export const scheduleNameOf = (experiment = 'experiment'): string =>
  experiment
    .replace(/[^\w-]+/g, '-')
    .replace(/^[_-]+/, '')
    .slice(0, 40) || experiment;

export const notFound = (name: string) =>
  new InputError(
    'schedule_not_found',
    `There is no schedule "${name}". "thinksteps schedules list" shows them.`,
  );

export function checkFormat(schedule: ScheduleRecord): ScheduleRecord {
  if (schedule.format <= SCHEDULE_FORMAT) return schedule;
  throw new InputError(
    'schedule_too_new',
    `Schedule ${schedule.name} was made by a newer thinksteps. Upgrade to use it.`,
  );
}

export async function findSchedule(store: Store, name: string): Promise<ScheduleRecord | undefined> {
  const item = NAME.test(name) ? await store.get<ScheduleRecord>(scheduleKey(name)) : undefined;
  return item && checkFormat(item.value);
}

export async function needSchedule(store: Store, name: string): Promise<ScheduleRecord> {
  const schedule = await findSchedule(store, name);
  if (!schedule) throw notFound(name);
  return schedule;
}

export async function* allSchedules(store: Store): AsyncIterable<ScheduleRecord> {
  for await (const { value } of store.list<ScheduleRecord>(SCHEDULES)) yield value;
}

/** Does nothing to a schedule that has been removed. */
export const changeSchedule = (
  store: Store,
  name: string,
  change: (schedule: ScheduleRecord) => ScheduleRecord | undefined,
) => update<ScheduleRecord>(store, scheduleKey(name), (now) => now && change(checkFormat(now)));
