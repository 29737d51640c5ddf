import { Duration } from 'aws-cdk-lib';
import { Rule, Schedule } from 'aws-cdk-lib/aws-events';
import { LambdaFunction } from 'aws-cdk-lib/aws-events-targets';
import type { IFunction } from 'aws-cdk-lib/aws-lambda';
import { Construct } from 'constructs';
import { namesOf, type Site } from '../aws/deployment.ts';
import type { Functions } from './functions.ts';
import { allow } from './grants.ts';
import type { Storage } from './storage.ts';

interface MaintenanceProps {
  site: Site;
  functions: Functions;
  storage: Storage;
}

/** What no execution can do for itself: record that it was cut short, and delete its graph. */
export class Maintenance extends Construct {
  readonly functions: IFunction[];

  constructor(scope: Construct, id: string, { site, functions, storage }: MaintenanceProps) {
    super(scope, id);
    const { machineArn, graphPrefix, resources } = namesOf(site);

    const marker = functions.addRole('MarkerRole');
    storage.grantReadWrite(marker);
    const markEnded = functions.add('mark-ended', 'markEnded', marker);
    new Rule(this, 'Ended', {
      eventPattern: {
        source: ['aws.states'],
        detailType: ['Step Functions Execution Status Change'],
        detail: { stateMachineArn: [resources.machine('run')], status: ['FAILED', 'TIMED_OUT', 'ABORTED'] },
      },
      targets: [new LambdaFunction(markEnded)],
    });

    const sweeper = functions.addRole('SweeperRole');
    allow(sweeper, ['states:ListStateMachines'], ['*'], 'The action takes no resource.');
    allow(
      sweeper,
      ['states:ListExecutions', 'states:DeleteStateMachine'],
      [machineArn(`${graphPrefix}*`)],
      'Graphs are named at run time, under one prefix.',
    );
    const sweep = functions.add('sweep', 'sweep', sweeper);
    new Rule(this, 'Daily', {
      schedule: Schedule.rate(Duration.days(1)),
      targets: [new LambdaFunction(sweep)],
    });

    this.functions = [markEnded, sweep];
  }
}
