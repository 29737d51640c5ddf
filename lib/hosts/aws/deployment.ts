import { z } from 'zod';
import type { Resources } from '../../../statemachines/states.ts';
import { Ceilings } from '../../engine/ceilings.ts';
import { Inbox } from '../../features/serving/inboxes.ts';
import { Config, EndpointSettings } from '../../models/config.ts';

export const DEPLOYMENT_VARIABLE = 'THINKSTEPS_DEPLOYMENT';
export const HANDLER_VARIABLE = 'THINKSTEPS_ROLE';

export const DeployedEndpoint = EndpointSettings.omit({ apiKeyEnv: true }).extend({
  baseUrl: EndpointSettings.shape.baseUrl.unwrap(),
  /** The name or ARN of the secret that holds the key, never the key. */
  secretId: z.string().min(1).optional(),
});

/** The models that requests choose among, and what they get if they do not. */
export const Choices = Config.omit({ version: true, endpoints: true });

/** What the stack tells its functions, and anything else that starts runs. */
export const Deployment = z.object({
  name: z.string(),
  partition: z.string(),
  region: z.string(),
  account: z.string(),
  table: z.string(),
  bucket: z.string(),
  /** What the machines that scripts compile to run as, and log to. */
  graphRoleArn: z.string(),
  machineLogsArn: z.string(),
  /** What they are encrypted with, unless it is AWS's own key. */
  keyArn: z.string().optional(),
  endpoints: z.record(z.string(), DeployedEndpoint),
  choices: Choices,
  ceilings: Ceilings,
  inboxes: z.array(Inbox).optional(),
  maxRunHandlers: z.number().default(8),
});
export type Deployment = z.infer<typeof Deployment>;

export type Site = Pick<Deployment, 'name' | 'partition' | 'region' | 'account'>;

/**
 * The names of functions and machines follow from the deployment's. So a function can name a machine that
 * calls it, and a role the machine that assumes it, without a cycle in the template.
 */
export function namesOf({ name, partition, region, account }: Site) {
  const arn = (service: string, resource: string) =>
    `arn:${partition}:${service}:${region}:${account}:${resource}`;
  const own = (part: string) => `${name}-${part}`;
  const machineArn = (machineName: string) => arn('states', `stateMachine:${machineName}`);
  const executionArn = (machineName: string, execution: string) =>
    arn('states', `execution:${machineName}:${execution}`);
  // A deployment's name cannot hold an underscore, so this prefix matches no other deployment's machines.
  const graphPrefix = `${name}_graph_`;
  const anyGraph = machineArn(`${graphPrefix}*`);
  const anyRun = executionArn(own('run'), '*');
  const resources: Resources = {
    handler: (handler) => arn('lambda', `function:${own(handler)}`),
    machine: (machine) => machineArn(own(machine)),
  };
  return { arn, own, machineArn, executionArn, graphPrefix, anyGraph, anyRun, resources };
}

export function readDeployment(env: Record<string, string | undefined>): Deployment {
  const json = env[DEPLOYMENT_VARIABLE];
  if (!json) throw new Error(`${DEPLOYMENT_VARIABLE} is not set. Set it to the stack's Deployment output.`);
  return Deployment.parse(JSON.parse(json));
}
