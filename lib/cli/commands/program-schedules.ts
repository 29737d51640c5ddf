import type { Command } from 'commander';
import { modelOptions } from '../options.ts';
import type { Outcome } from '../outcome.ts';

type Act = <A extends unknown[]>(
  load: () => Promise<(...args: A) => Promise<Outcome>>,
) => (...given: unknown[]) => Promise<void>;

export function addScheduleCommands(program: Command, act: Act): void {
  const schedules = program
    .command('schedules')
    .description('run experiments every night, against a baseline');
  const commands = () => import('./schedules.ts');
  const onSchedule = (name: string, description: string) =>
    schedules.command(name).description(description).argument('<name>');

  const add = schedules
    .command('add')
    .description('add or replace a schedule, with a copy of its data')
    .argument('<file>', 'an experiment with schedule: { cron, timeZone }')
    .option('--name <name>', "the schedule's name (default: the experiment's)");
  modelOptions(add, { alwaysAfresh: true }).action(act(async () => (await commands()).add));
  schedules
    .command('list')
    .description('the schedules, each with its last night')
    .action(act(async () => (await commands()).list));
  onSchedule('show', "a schedule's baseline and recent nights").action(
    act(async () => (await commands()).show),
  );
  onSchedule('pin', 'compare later nights with this run')
    .argument('<run>', 'an experiment that succeeded')
    .action(act(async () => (await commands()).pin));
  onSchedule('remove', 'remove a schedule and its copy of the data; its runs stay').action(
    act(async () => (await commands()).remove),
  );
}
