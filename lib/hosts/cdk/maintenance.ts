import { Duration } from 'aws-cdk-lib';
import { Rule, Schedule } from 'aws-cdk-lib/aws-events';
import { LambdaFunction } from 'aws-cdk-lib/aws-events-targets';
import type { IFunction } from 'aws-cdk-lib/aws-lambda';
import { Construct } from 'constructs';
import { namesOf } from '../aws/deployment.ts';
import type { Shared } from './functions.ts';
import { ANY_GRAPH, allow } from './grants.ts';
import { onRunEnded } from './signals.ts';

/** What no execution can do for itself: record that it was cut short, and delete its graph and stray objects. */
export class Maintenance extends Construct {
  readonly functions: IFunction[];

  constructor(scope: Construct, id: string, { site, functions, storage }: Shared) {
    super(scope, id);
    const { anyGraph } = namesOf(site);

    const marker = functions.addRole('MarkerRole');
    storage.grantReadWrite(marker);
    const markEnded = functions.add('mark-ended', 'markEnded', marker);
    onRunEnded(this, site, ['FAILED', 'TIMED_OUT', 'ABORTED'], markEnded);

    const sweeper = functions.addRole('SweeperRole');
    allow(sweeper, ['states:ListStateMachines'], ['*'], 'The action takes no resource.');
    allow(sweeper, ['states:ListExecutions', 'states:DeleteStateMachine'], [anyGraph], ANY_GRAPH);
    storage.grantSweep(sweeper);
    const sweep = functions.add('sweep', 'sweep', sweeper);
    new Rule(this, 'Daily', {
      schedule: Schedule.rate(Duration.days(1)),
      targets: [new LambdaFunction(sweep)],
    });

    this.functions = [markEnded, sweep];
  }
}
