import { readExperimentFile } from '../../features/experiment/experiment-file.ts';
import type { RunRequest } from '../../features/index.ts';
import type { Night } from '../../features/nightly/night.ts';
import { scheduleNameOf } from '../../features/nightly/record.ts';
import type { ScheduleSummary } from '../../features/nightly/schedules.ts';
import { checkTiming } from '../../features/nightly/timer.ts';
import { nightMessage, nightScore, verdictOf } from '../../features/nightly/verdict.ts';
import { formatUsd } from '../../models/cost.ts';
import { oneLine, paragraphs, table } from '../../text/layout.ts';
import { connected } from '../connection.ts';
import type { GlobalFlags, ModelFlags } from '../options.ts';
import type { Outcome } from '../outcome.ts';
import { submit } from '../submit.ts';
import { say } from '../terminal.ts';

const PINNED_BY = {
  file: 'named by gate.baseline',
  'first-night': 'the first night that passed',
  hand: 'pinned by hand',
};
const MOST_CELLS = 4;

const minute = (time?: string) => (time ? time.slice(0, 16).replace('T', ' ') : '-');

function scheduleView(schedule: ScheduleSummary): string {
  const { name, cron, timeZone, nextTime, likelyUsd, budget, baseline } = schedule;
  return [
    `Schedule ${name}: ${cron} (${timeZone}); next at ${minute(nextTime)} UTC.`,
    `A night costs about ${formatUsd(likelyUsd)}, and at most ${formatUsd(budget)}.`,
    baseline
      ? `Baseline: run ${baseline.runId}, ${PINNED_BY[baseline.by]}.`
      : 'Baseline: none yet. The first night that passes becomes it.',
  ].join('\n');
}

function nightsView(nights: Night[]): string {
  const cells = nights.find((night) => night.cells.length > 0)?.cells.slice(0, MOST_CELLS) ?? [];
  const rows = nights.map((night) => [
    minute(night.time),
    night.status === 'not-started' ? '-' : night.runId,
    verdictOf(night),
    ...cells.map(({ id }) => nightScore(night.cells.find((cell) => cell.id === id))),
  ]);
  const head = ['night (UTC)', 'run', 'verdict', ...cells.map(({ title }) => oneLine(title, 24))];
  return table([head, ...rows], 3);
}

export async function add(path: string, flags: ModelFlags & { name?: string }): Promise<Outcome> {
  const experiment = await readExperimentFile(path);
  if (experiment.schedule) checkTiming(experiment.schedule);
  const work: RunRequest = { command: 'experiment', experiment };
  if (flags.dryRun) return submit(work, flags, { reads: [], result: 'experiment', writes: [] });
  const { teacher, student, budget, price: prices, concurrency } = flags;
  const request = { ...work, teacher, student, budget, prices, concurrency };
  return connected(flags, async (client) => {
    const schedule = await client.putSchedule(flags.name ?? scheduleNameOf(experiment.name), request);
    for (const warning of schedule.warnings) say(`warning: ${warning}`);
    const hint = client.drain && 'Nights start only while "thinksteps serve" is running.';
    return { json: schedule, text: paragraphs(scheduleView(schedule), hint) };
  });
}

export const list = (flags: GlobalFlags): Promise<Outcome> =>
  connected(flags, async (client) => {
    const { schedules } = await client.listSchedules();
    const rows = schedules.map(({ name, cron, timeZone, nextTime, lastNight }) => [
      name,
      `${cron} (${timeZone})`,
      minute(nextTime),
      lastNight ? verdictOf(lastNight) : '-',
    ]);
    const none = 'There are no schedules. Add one with "thinksteps schedules add FILE".';
    const text = rows.length > 0 ? table([['name', 'cron', 'next (UTC)', 'last night'], ...rows], 4) : none;
    return { json: { schedules }, text };
  });

export const show = (name: string, flags: GlobalFlags): Promise<Outcome> =>
  connected(flags, async (client) => {
    const schedule = await client.getSchedule(name);
    const [last] = schedule.nights;
    const nights = last ? [nightsView(schedule.nights), nightMessage(last)] : ['It has had no night yet.'];
    return { json: schedule, text: paragraphs(scheduleView(schedule), ...nights) };
  });

export const pin = (name: string, runId: string, flags: GlobalFlags): Promise<Outcome> =>
  connected(flags, async (client) => {
    const schedule = await client.pinBaseline(name, runId);
    return { json: schedule, text: scheduleView(schedule) };
  });

export const remove = (name: string, flags: GlobalFlags): Promise<Outcome> =>
  connected(flags, async (client) => {
    await client.deleteSchedule(name);
    return { json: { removed: name }, text: `Removed schedule ${name}. Its runs stay.` };
  });
