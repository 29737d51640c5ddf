import { namesOf, type Site } from './deployment.ts';

export const TOPIC_VARIABLE = 'THINKSTEPS_ALERTS';

/** 1 for a night that needs attention, and 0 for any other. */
export const NIGHT_FAILED = 'NightFailed';

/** These follow from the deployment's name, so whatever adds a schedule needs to be told nothing more. */
export function nightlyNames(site: Site) {
  const { own, arn } = namesOf(site);
  const [group, queue, trigger] = [own('nightly'), own('undelivered-nights'), 'start-night'];
  // A role's name is unique in the account, not in a region.
  const role = own(`timer-${site.region}`);
  return {
    group,
    groupArn: arn('scheduler', `schedule-group/${group}`),
    schedulesArn: arn('scheduler', `schedule/${group}/*`),
    queue,
    queueArn: arn('sqs', queue),
    role,
    roleArn: `arn:${site.partition}:iam::${site.account}:role/${role}`,
    trigger,
    triggerArn: arn('lambda', `function:${own(trigger)}`),
  };
}
