import type { Resources } from '../../../statemachines/states.ts';

/** Well-formed ARNs of no real account, so that a local definition is as valid as a deployed one. */
const FUNCTION = 'arn:aws:lambda:us-east-1:000000000000:function:thinksteps-';

export const machineArn = (name: string): string =>
  `arn:aws:states:us-east-1:000000000000:stateMachine:thinksteps-${name}`;

export const LOCAL: Resources = { handler: (name) => FUNCTION + name, machine: machineArn };

export const handlerOf = (functionArn: string): string => functionArn.slice(FUNCTION.length);
