import { reserve, settleDay } from '../engine/ceilings.ts';
import { deleteRun } from '../engine/delete.ts';
import { estimate, type Quote } from '../engine/estimate.ts';
import type { Host } from '../engine/host.ts';
import { checkKeys, namingUploads, prepare, type Setup } from '../engine/prepare.ts';
import { checked } from '../engine/requests.ts';
import { type RunSettings, saveRun } from '../engine/start.ts';
import { checkData, DataCheck } from '../features/check-data.ts';
import { kindOf, RunRequest } from '../features/index.ts';
import { checkNotPinned } from '../features/nightly/baseline.ts';
import { scheduleService } from '../features/nightly/schedules.ts';
import type { Timer } from '../features/nightly/timer.ts';
import type { Client } from './client.ts';

/**
 * The operations whose time and memory grow with a user's file. They take and give plain data and start no
 * execution, so `serve` can have another process do them.
 */
export interface LongWork extends Pick<Client, 'checkData' | 'estimate' | 'putSchedule' | 'delete'> {
  /** Checks a request, and stores all of its run but the record. */
  save(request: RunRequest, runId: string): Promise<{ command: string; settings: RunSettings }>;
}

/** The SHA-256 of each upload that a request names. */
async function uploadsIn(request: RunRequest): Promise<string[]> {
  const hashes: string[] = [];
  await kindOf(request.command).mapFiles(request, async (file) => {
    hashes.push(...(file.match(/\b[0-9a-f]{64}(?=\/)/g) ?? []));
    return file;
  });
  return [...new Set(hashes)];
}

export function longWork(host: Host, setup: Setup, timer: Timer): LongWork {
  const { store } = host;
  const { ceilings } = setup;
  return {
    async checkData(given) {
      const data = checked(DataCheck, given);
      const report = await checkData(await setup.pathOf(data.file), data).catch(namingUploads(setup));
      return { ...report, notes: report.notes.map((note) => setup.withoutPaths?.(note) ?? note) };
    },
    async estimate(request): Promise<Quote> {
      const { plan, settings } = await prepare(host, setup, checked(RunRequest, request));
      return {
        estimate: estimate(await plan.estimate(settings.models), settings),
        budget: settings.budget,
        warnings: plan.warnings,
      };
    },
    async save(given, runId) {
      const request = checked(RunRequest, given);
      const { plan, settings } = await prepare(host, setup, request);
      checkKeys(setup, settings.models);
      // The host enforces the ceilings too, but checking here first means that a refused run is never stored.
      if (ceilings) await reserve(store, ceilings, { runId, epoch: 1, budget: settings.budget });
      await saveRun(store, plan, runId);
      const uploads = setup.withoutPaths && (await uploadsIn(request));
      return { command: plan.command, settings: { ...settings, uploads } };
    },
    putSchedule: scheduleService(host, setup, timer).putSchedule,
    async delete(runId) {
      if (ceilings) await settleDay(store);
      await deleteRun(host, runId, () => checkNotPinned(store, runId));
    },
  };
}
