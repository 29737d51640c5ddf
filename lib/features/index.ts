import { z } from 'zod';
import type { EngineEvent } from '../engine/events.ts';
import type { HandlerFactory } from '../engine/handler.ts';
import { engineHandlers } from '../engine/handlers.ts';
import type { KindOf } from '../engine/run-kind.ts';
import { InputError } from '../errors.ts';
import { classify } from './classify/index.ts';
import { experiment } from './experiment/index.ts';
import type { ExperimentEvent } from './experiment/job.ts';
import { pick } from './pick/index.ts';
import { scriptRun } from './script/index.ts';
import { solve } from './solve/index.ts';
import type { SolveEvent } from './solve/job.ts';
import { scriptTeach, teach } from './teach/index.ts';
import type { TeachEvent } from './teach/loop/job.ts';

/** Every kind of run. This is the only list of them. */
export const RUN_KINDS = [teach, classify, pick, solve, scriptRun, scriptTeach, experiment] as const;
type Kind = (typeof RUN_KINDS)[number];

export const kindOf: KindOf = (command) => {
  const kind = RUN_KINDS.find((kind) => kind.command === command);
  if (!kind) throw new InputError('run_too_new', `This thinksteps has no "${command}" runs. Upgrade it.`);
  return kind;
};

/** Everything that can be run, as the CLI, the library and the API all ask for it. */
export const RunRequest = z.discriminatedUnion(
  'command',
  RUN_KINDS.map((kind) => kind.request) as [Kind['request'], ...Kind['request'][]],
);
export type RunRequest = z.infer<typeof RunRequest>;
export type Command = RunRequest['command'];
export type Result = Awaited<ReturnType<Kind['result']>>;
export type RunEvent = EngineEvent | TeachEvent | SolveEvent | ExperimentEvent;

/** One Lambda function for each. Their names are construct ids, so they cannot change. */
export const HANDLERS: Record<string, HandlerFactory> = Object.assign(
  {},
  ...RUN_KINDS.map((kind) => kind.handlers),
  engineHandlers(kindOf),
);
