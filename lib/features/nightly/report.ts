import { randomUUID } from 'node:crypto';
import type { Host } from '../../engine/host.ts';
import { mapPool } from '../../pool.ts';
import { update } from '../../store/update.ts';
import { withBaseline } from './baseline.ts';
import { type Night, type NightRecord, nightKey, readNight, recentNights } from './night.ts';
import { findSchedule } from './record.ts';

export type OnNight = (night: Night) => unknown;

/** After this, a reporter is taken to have died. */
const LEASE_MS = 5 * 60_000;

/** A night is marked only after `onNight` returns, so a crash between the two repeats an alert rather than losing it. */
async function reportNight(host: Host, record: NightRecord, onNight: OnNight): Promise<void> {
  const ended = await readNight(host, record);
  const isReported = ({ reported }: NightRecord) => reported !== undefined && reported.epoch >= ended.epoch;
  if (isReported(record) || ended.night.status === 'running' || ended.night.status === 'starting') return;

  const change = (how: (now: NightRecord) => NightRecord | undefined) =>
    update<NightRecord>(host.store, nightKey(record.schedule, record.runId), (now) => now && how(now));
  const reporter = { id: randomUUID(), until: Date.now() + LEASE_MS };
  const claimed = await change((now) =>
    isReported(now) || (now.reporter && now.reporter.until > Date.now()) ? undefined : { ...now, reporter },
  );
  if (claimed?.reporter?.id !== reporter.id) return;
  try {
    const schedule = await findSchedule(host.store, record.schedule);
    if (schedule) await withBaseline(host, schedule);
    await onNight(ended.night);
  } catch (error) {
    await change((now) => ({ ...now, reporter: undefined }));
    throw error;
  }
  await change((now) => ({ ...now, reporter: undefined, reported: ended }));
}

/** Reports, oldest first and once each, the schedule's recent nights that have ended. */
export async function reportNights(host: Host, name: string, onNight: OnNight): Promise<void> {
  const nights = (await recentNights(host.store, name)).reverse();
  await mapPool(nights, 1, (record) => reportNight(host, record, onNight));
}
