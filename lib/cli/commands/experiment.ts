import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { InputError } from '../../errors.ts';
import { readExperimentFile } from '../../features/experiment/experiment-file.ts';
import { SavedBaseline } from '../../features/experiment/saved-baseline.ts';
import type { ExperimentSpec } from '../../features/experiment/spec.ts';
import { scheduleNameOf } from '../../features/nightly/record.ts';
import { checkTiming } from '../../features/nightly/timer.ts';
import { readSettingsFile } from '../../files/settings-file.ts';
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

/** `--baseline` takes a file that was saved, or the id of a run. */
async function baselineFrom(given: string) {
  if (!/[./\\]/.test(given) && !existsSync(given)) return { baseline: given };
  const form = 'A baseline file is what "experiment --save-baseline" writes.';
  return {
    baseline: undefined,
    saved: await readSettingsFile(given, SavedBaseline, { code: 'invalid_baseline', form }),
  };
}

export async function experiment(
  path: string,
  flags: ModelFlags & { baseline?: string; saveBaseline?: string; out?: string[] },
): Promise<Outcome> {
  const { saveBaseline, out = [] } = flags;
  if (saveBaseline !== undefined && (!/\.json$/i.test(saveBaseline) || out.includes(saveBaseline)))
    throw new InputError('usage', 'Give --save-baseline a file of its own, whose name ends in .json.');
  const reads = [path];
  const spec = await readExperimentFile(path, (file) => void reads.push(file));
  if (spec.schedule) checkTiming(spec.schedule);
  const pinned = flags.baseline ?? (spec.schedule && (await pinnedFor(path, spec, flags)));
  const gate =
    pinned === undefined
      ? (spec.gate ?? (spec.schedule && {}))
      : { ...spec.gate, ...(await baselineFrom(pinned)) };
  // A run that passes may move its own baseline on, and may replace it with nothing else.
  if (flags.baseline && resolve(flags.baseline) !== resolve(saveBaseline ?? '')) reads.push(flags.baseline);
  return submit({ command: 'experiment', experiment: { ...spec, gate } }, flags, {
    reads,
    baseline: saveBaseline,
    result: 'experiment',
    writes: out,
  });
}
