import {
  DeleteStateMachineCommand,
  type ExecutionListItem,
  ListExecutionsCommand,
  type ListExecutionsInput,
  ListStateMachinesCommand,
} from '@aws-sdk/client-sfn';
import { allow } from '../../aws-sdk.ts';
import { namesOf, type Site } from './deployment.ts';
import { weekInName, weekOf } from './graphs.ts';
import { persist, type StepFunctions } from './step-functions.ts';

const WEEKS_KEPT = 2;
/** A batch starts its graph again for each chunk, so one that has run for weeks may be between two of them. */
const QUIET_MS = 24 * 3600_000;

export interface SweepOptions {
  now: number;
  /** What is not reached in time is left for the next sweep. */
  hasTime(): boolean;
  /** Before a stack is removed: also the graphs that are recent, if they are not running. */
  all?: boolean;
}

/** Deletes the graphs that are no longer handed out or in use. */
export async function sweepGraphs(site: Site, sfn: StepFunctions, { now, hasTime, all }: SweepOptions) {
  const candidates = await listGraphs(site, sfn, all ? Infinity : weekOf(now) - WEEKS_KEPT);
  const counts = { deleted: 0, inUse: 0, left: candidates.length };
  for (const stateMachineArn of candidates) {
    if (!hasTime()) break;
    counts.left--;
    const running = await newestExecution(sfn, { stateMachineArn, statusFilter: 'RUNNING' });
    const last = running ?? (all ? undefined : await newestExecution(sfn, { stateMachineArn }));
    if (last && (!last.stopDate || now - last.stopDate.getTime() < QUIET_MS)) {
      counts.inUse++;
      continue;
    }
    await persist(sfn.sleep, () => sfn.client.send(new DeleteStateMachineCommand({ stateMachineArn })));
    counts.deleted++;
  }
  return counts;
}

/** Reads every page before anything is deleted, so that none shifts under us. */
async function listGraphs(site: Site, { client, sleep }: StepFunctions, lastWeek: number): Promise<string[]> {
  const { graphPrefix, machineArn } = namesOf(site);
  const arns: string[] = [];
  let nextToken: string | undefined;
  do {
    const command = new ListStateMachinesCommand({ maxResults: 1000, nextToken });
    const page = await persist(sleep, () => client.send(command));
    for (const { name = '' } of page.stateMachines ?? []) {
      const week = weekInName(graphPrefix, name);
      if (week !== undefined && week <= lastWeek) arns.push(machineArn(name));
    }
    nextToken = page.nextToken;
  } while (nextToken);
  return arns;
}

/** An empty page need not be the last. */
async function newestExecution(
  sfn: StepFunctions,
  query: ListExecutionsInput,
): Promise<ExecutionListItem | undefined> {
  const command = new ListExecutionsCommand({ ...query, maxResults: 1 });
  const page = await persist(sfn.sleep, () => sfn.client.send(command)).catch(
    allow('StateMachineDoesNotExist'),
  );
  if (page?.executions?.[0] || !page?.nextToken) return page?.executions?.[0];
  return newestExecution(sfn, { ...query, nextToken: page.nextToken });
}
