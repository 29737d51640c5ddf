import type { Definition } from './asl/schema.ts';
import { batchMachine } from './batch.ts';
import { experimentMachine } from './experiment.ts';
import { pickMachine } from './pick.ts';
import { reviseMachine } from './revise.ts';
import { runMachine } from './run.ts';
import { scriptMachine } from './script.ts';
import { solveMachine } from './solve.ts';
import type { MachineName, Resources } from './states.ts';
import { teachMachine } from './teach.ts';

/** The machines that every host has, each after those that it starts. */
export const MACHINES: Record<MachineName, (resources: Resources) => Definition> = {
  solve: solveMachine,
  batch: batchMachine,
  revise: reviseMachine,
  teach: teachMachine,
  script: scriptMachine,
  pick: pickMachine,
  experiment: experimentMachine,
  run: runMachine,
};
