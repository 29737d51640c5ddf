import { Validations } from 'aws-cdk-lib';
import { Role, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import type { IKey } from 'aws-cdk-lib/aws-kms';
import type { ILogGroup } from 'aws-cdk-lib/aws-logs';
import {
  CustomerManagedEncryptionConfiguration,
  DefinitionBody,
  LogLevel,
  StateMachine,
} from 'aws-cdk-lib/aws-stepfunctions';
import { Construct } from 'constructs';
import { MACHINES } from '../../../statemachines/machines.ts';
import type { MachineName } from '../../../statemachines/states.ts';
import { namesOf, type Site } from '../aws/deployment.ts';
import { grantKey } from './encryption.ts';
import { ANY_GRAPH, allow } from './grants.ts';
import { type Needs, needsOf } from './needs.ts';

const LOG_DELIVERY = [
  'CreateLogDelivery',
  'GetLogDelivery',
  'UpdateLogDelivery',
  'DeleteLogDelivery',
  'ListLogDeliveries',
  'PutResourcePolicy',
  'DescribeResourcePolicies',
  'DescribeLogGroups',
].map((action) => `logs:${action}`);

interface Place {
  site: Site;
  key?: IKey;
}

/** A role for a machine with these needs. `self` is its name, which a Distributed Map starts executions of. */
export function machineRole(
  scope: Construct,
  id: string,
  { site, key }: Place,
  needs: Needs,
  self = '',
): Role {
  const { arn, own, machineArn, executionArn, graphPrefix, resources } = namesOf(site);
  const role = new Role(scope, id, {
    assumedBy: new ServicePrincipal('states.amazonaws.com', {
      conditions: { StringEquals: { 'aws:SourceAccount': site.account } },
    }),
  });
  const children = [...needs.children.map(own), ...(needs.startsGraphs ? [`${graphPrefix}*`] : [])];
  const started = [...children, ...(needs.mapLabels.length > 0 ? [self] : [])];
  const watched = [...started, ...needs.mapLabels.map((label) => `${self}/${label}`)];

  allow(role, ['lambda:InvokeFunction'], needs.handlers.map(resources.handler));
  allow(role, ['states:StartExecution'], started.map(machineArn), ANY_GRAPH);
  allow(
    role,
    ['states:DescribeExecution', 'states:StopExecution'],
    watched.map((name) => executionArn(name, '*')),
    'Step Functions names the child executions.',
  );
  if (children.length > 0) {
    // How `.sync` hears that a child has ended.
    const rule = arn('events', 'rule/StepFunctionsGetEventsForStepFunctionsExecutionRule');
    allow(role, ['events:PutRule', 'events:PutTargets', 'events:DescribeRule'], [rule]);
  }
  allow(role, LOG_DELIVERY, ['*'], 'Step Functions needs these to deliver logs, and only on every resource.');
  grantKey(role, key);
  return role;
}

interface MachinesProps extends Place {
  logs: ILogGroup;
  functionArn(handler: string): string;
}

/** Every machine of `MACHINES`, each with a role of its own. */
export class Machines extends Construct {
  readonly all = new Map<MachineName, StateMachine>();

  constructor(scope: Construct, id: string, { site, key, logs, functionArn }: MachinesProps) {
    super(scope, id);
    for (const name of Object.keys(MACHINES) as MachineName[]) {
      const stateMachineName = namesOf(site).own(name);
      // Substitutions keep the definition plain JSON in the template, where a linter can read it.
      const definitionSubstitutions: Record<string, string> = {};
      const substitute = (name: string, arn: string) => {
        const key = name.replaceAll('-', '_');
        definitionSubstitutions[key] = arn;
        return `\${${key}}`;
      };
      const definition = MACHINES[name]({
        handler: (handler) => substitute(`${handler}_function`, functionArn(handler)),
        machine: (child) => substitute(`${child}_machine`, this.get(child).stateMachineArn),
      });
      const machine = new StateMachine(this, name, {
        stateMachineName,
        definitionBody: DefinitionBody.fromString(JSON.stringify(definition)),
        definitionSubstitutions,
        role: machineRole(this, `${name}-role`, { site, key }, needsOf(MACHINES[name]), stateMachineName),
        logs: { destination: logs, level: LogLevel.ERROR, includeExecutionData: false },
        encryptionConfiguration: key && new CustomerManagedEncryptionConfiguration(key),
      });
      this.all.set(name, machine);
    }
    Validations.of(this).acknowledge(
      { id: 'AwsSolutions-SF1', reason: 'Errors are logged. The history has every other event, at no cost.' },
      {
        id: 'AwsSolutions-SF2',
        reason: "A run's own record has its steps and times; traces would add cost.",
      },
    );
  }

  get(name: MachineName): StateMachine {
    const machine = this.all.get(name);
    if (!machine) throw new Error(`MACHINES must list ${name} before the machines that start it.`);
    return machine;
  }
}
