import { readExperimentFile } from '../../features/experiment/experiment-file.ts';
import type { ExperimentSpec } from '../../features/experiment/spec.ts';
import { scheduleNameOf } from '../../features/nightly/record.ts';
import { checkTiming } from '../../features/nightly/timer.ts';
import { connected } from '../connection.ts';
import type { ModelFlags } from '../options.ts';
import type { Outcome } from '../outcome.ts';
import { submit } from '../submit.ts';
import { say } from '../terminal.ts';

/** The baseline of the schedule that was added from this file, under its own name or another. */
async function pinnedFor(path: string, spec: ExperimentSpec, flags: ModelFlags): Promise<string | undefined> {
  const { schedules } = await connected(flags, (client) => client.listSchedules());
  const added = schedules.filter(({ experiment }) => experiment === spec.name);
  const own = schedules.find(({ name }) => name === scheduleNameOf(spec.name));
  const schedule = own ?? (added.length === 1 ? added[0] : undefined);
  if (schedule?.baseline)
    say(`Comparing with run ${schedule.baseline.runId}, the baseline of schedule ${schedule.name}.`);
  else if (schedule)
    say(
      `Schedule ${schedule.name} has no baseline yet. To pin one: thinksteps schedules pin ${schedule.name} RUN`,
    );
  else if (added.length > 1) say('Several schedules run this experiment. Choose a baseline with --baseline.');
  else say(`This runs once, now. To run it on its schedule: thinksteps schedules add ${path}`);
  return schedule?.baseline?.runId;
}

export async function experiment(
  path: string,
  flags: ModelFlags & { baseline?: string; out?: string[] },
): Promise<Outcome> {
  const reads = [path];
  const spec = await readExperimentFile(path, (file) => void reads.push(file));
  if (spec.schedule) checkTiming(spec.schedule);
  const pinned = flags.baseline ?? (spec.schedule && (await pinnedFor(path, spec, flags)));
  const gate =
    pinned === undefined ? (spec.gate ?? (spec.schedule && {})) : { ...spec.gate, baseline: pinned };
  return submit({ command: 'experiment', experiment: { ...spec, gate } }, flags, {
    reads,
    result: 'experiment',
    writes: flags.out ?? [],
  });
}
