import type { Quote } from '../../engine/estimate.ts';
import type { Host } from '../../engine/host.ts';
import type { Setup } from '../../engine/prepare.ts';
import { runKey } from '../../engine/run.ts';
import { clearItems } from '../../engine/unfinished-starts.ts';
import { mapPool } from '../../pool.ts';
import { checkBaseline } from '../experiment/index.ts';
import { pinOf, withBaseline } from './baseline.ts';
import { type Night, type NightRecord, nightKey, nightsOf, readNight, recentNights } from './night.ts';
import { storeSchedule } from './put.ts';
import {
  allSchedules,
  changeSchedule,
  checkFormat,
  needSchedule,
  notFound,
  type ScheduleRecord,
  scheduleKey,
} from './record.ts';
import { nextTime, type Timer } from './timer.ts';

export interface ScheduleSummary extends Omit<ScheduleRecord, 'format' | 'order' | 'retired'> {
  nextTime?: string;
  /** For one night, in dollars. */
  budget: number;
  lastNight?: Night;
}

export interface ScheduleReport extends ScheduleSummary {
  /** The recent ones, newest first. */
  nights: Night[];
}

export interface Schedules {
  /** Adds or replaces. It keeps a copy of the data and calls no model. A replacement keeps the baseline. */
  putSchedule(name: string, request: { command: string }): Promise<ScheduleSummary & Quote>;
  listSchedules(): Promise<{ schedules: ScheduleSummary[] }>;
  getSchedule(name: string): Promise<ScheduleReport>;
  /** Later nights are compared with this run, an experiment that succeeded. */
  pinBaseline(name: string, runId: string): Promise<ScheduleSummary>;
  /** Its runs stay. */
  deleteSchedule(name: string): Promise<void>;
}

export function scheduleService(host: Host, setup: Setup, timer: Timer): Schedules {
  const { store } = host;
  async function nights(name: string, most?: number) {
    const records = await recentNights(store, name, most);
    return mapPool(records, 8, async (record) => (await readNight(host, record)).night);
  }
  async function summarise(record: ScheduleRecord): Promise<ScheduleSummary> {
    const schedule = await withBaseline(host, checkFormat(record));
    const { name, experiment, cron, timeZone, order: plan, likelyUsd, baseline, updatedAt } = schedule;
    return {
      name,
      experiment,
      cron,
      timeZone,
      nextTime: nextTime(schedule, new Date())?.toISOString(),
      budget: plan.terms.budget,
      likelyUsd,
      baseline,
      lastNight: (await nights(name, 1))[0],
      updatedAt,
    };
  }
  return {
    async putSchedule(name, request) {
      const { schedule, quote } = await storeSchedule({ host, setup, timer }, name, request);
      return { ...(await summarise(schedule)), ...quote };
    },
    async listSchedules() {
      const schedules: ScheduleSummary[] = [];
      for await (const schedule of allSchedules(store)) schedules.push(await summarise(schedule));
      return { schedules };
    },
    getSchedule: async (name) => ({
      ...(await summarise(await needSchedule(store, name))),
      nights: await nights(name),
    }),
    async pinBaseline(name, runId) {
      await needSchedule(store, name);
      await checkBaseline(store, runId);
      const baseline = pinOf(runId, 'hand');
      const schedule = await changeSchedule(store, name, (now) => ({ ...now, baseline }));
      if (!schedule) throw notFound(name);
      return summarise(schedule);
    },
    async deleteSchedule(name) {
      const { order: plan, retired } = await needSchedule(store, name);
      await timer.remove(name);
      // The record goes last, so that a removal that is cut short can be repeated.
      for (const { template } of [plan, ...retired]) await clearItems(store, template.id);
      for await (const { id, value } of store.list<NightRecord>(nightsOf(name))) {
        // A night that could not start may have copied some of the data.
        if (value.refusal && !(await store.get(runKey(id)))) await clearItems(store, id);
        await store.delete(nightKey(name, id));
      }
      await store.delete(scheduleKey(name));
    },
  };
}
