import { fileURLToPath } from 'node:url';
import { RemovalPolicy, Stack } from 'aws-cdk-lib';
import type { HttpApi } from 'aws-cdk-lib/aws-apigatewayv2';
import type { Table } from 'aws-cdk-lib/aws-dynamodb';
import type { Connections, IConnectable } from 'aws-cdk-lib/aws-ec2';
import { type OnEventOptions, Rule } from 'aws-cdk-lib/aws-events';
import type { Grant, IGrantable, IRole } from 'aws-cdk-lib/aws-iam';
import type { Function as Lambda } from 'aws-cdk-lib/aws-lambda';
import { LogGroup, RetentionDays } from 'aws-cdk-lib/aws-logs';
import type { Bucket } from 'aws-cdk-lib/aws-s3';
import { Secret } from 'aws-cdk-lib/aws-secretsmanager';
import type { Topic } from 'aws-cdk-lib/aws-sns';
import type { StateMachine } from 'aws-cdk-lib/aws-stepfunctions';
import { Construct } from 'constructs';
import { HANDLERS } from '../../features/index.ts';
import { DEPLOYMENT_VARIABLE, type Deployment, namesOf } from '../aws/deployment.ts';
import { EVENTS } from '../aws/event-names.ts';
import { Api } from './api.ts';
import { grantBedrock } from './bedrock.ts';
import { admitServices } from './encryption.ts';
import { Events } from './events.ts';
import { Functions } from './functions.ts';
import { ANY_GRAPH, allow } from './grants.ts';
import { Inboxes } from './inboxes.ts';
import { Machines, machineRole } from './machines.ts';
import { Maintenance } from './maintenance.ts';
import { Monitoring } from './monitoring.ts';
import { graphNeeds } from './needs.ts';
import { connectionsOf, type NetworkProps, networkOf } from './network.ts';
import { Nightly } from './nightly.ts';
import { checkProps, type ThinkstepsProps } from './props.ts';
import { describeEndpoints, describeSettings } from './settings.ts';
import { Storage } from './storage.ts';

/** The handlers that call `machineFor`. Only these may create machines, and only the others may read keys. */
const COMPILERS = new Set(['compile-script', 'open-batch']);

/**
 * An experiment's result is worked out from all its answers and its baseline's, at about 250 MB a million
 * (bench/lambda-limits.ts). This is the most memory that a new account allows.
 */
const SIZES: Record<string, { memorySize: number }> = { 'finish-run': { memorySize: 3008 } };

/** The API, machines, functions and store that do runs on AWS. */
export class Thinksteps extends Construct implements IConnectable {
  readonly api: HttpApi;
  readonly table: Table;
  readonly bucket: Bucket;
  /**
   * Each is named `NAME-ID`, where the id is its `node.id`. Besides the handlers there are `api` (1,769 MB), `answers`,
   * `announce`, the daily `sweep`, `start-night`, `report-night`, and `mark-ended`, which fails a run whose execution
   * has died. If that event is lost, the next read of the run does it.
   */
  readonly functions: Lambda[];
  /**
   * Named likewise. Those that scripts compile to are not among them. They are made at run time, only as
   * `NAME_graph_HASH_WEEK` and with one role, which can only run steps and log. Scripts of one shape share one for a
   * week. The sweep deletes it a week after that, unless it ran in the last day, and a resume makes it again.
   */
  readonly machines: StateMachine[];
  /** Every alarm goes here. */
  readonly alarms: Topic;
  /** What the functions are told, as JSON. It holds no key. */
  readonly deployment: string;
  /** What `--remote` takes. */
  readonly url: string;
  readonly #api: Api;
  readonly #name: string;
  readonly #network: NetworkProps;

  constructor(scope: Construct, id: string, props: ThinkstepsProps = {}) {
    super(scope, id);
    const { name = 'thinksteps', dailySpendAlarmUsd = 20, logRetention = RetentionDays.ONE_MONTH } = props;
    checkProps(props);
    const { encryptionKey: key, authorizer } = props;
    const endpoints = props.endpoints ?? {
      default: {
        baseUrl: 'https://api.openai.com/v1',
        secret: Secret.fromSecretNameV2(this, 'OpenAiKey', `${name}/openai-api-key`),
      },
    };
    const stack = Stack.of(this);
    const described = describeEndpoints(endpoints, stack.region);
    const { choices, ceilings, requestsPerSecond, maxRunHandlers, inboxes } = describeSettings(
      props,
      described,
    );
    const site = { name, partition: stack.partition, region: stack.region, account: stack.account };
    const { anyGraph } = namesOf(site);
    this.#name = name;
    this.#network = networkOf(this, props);
    if (key) admitServices(key, site);

    const logs = { retention: logRetention, removalPolicy: RemovalPolicy.DESTROY, encryptionKey: key };
    // Under any other prefix, each log group takes room in an account-wide policy of 5,120 characters.
    const machineLogs = new LogGroup(this, 'MachineLogs', {
      logGroupName: `/aws/vendedlogs/states/${name}`,
      ...logs,
    });
    const storage = new Storage(this, 'Storage', key);
    const graphRole = machineRole(this, 'GraphRole', { site, key }, graphNeeds());
    this.deployment = stack.toJsonString({
      ...site,
      table: storage.table.tableName,
      bucket: storage.bucket.bucketName,
      graphRoleArn: graphRole.roleArn,
      machineLogsArn: machineLogs.logGroupArn,
      keyArn: key?.keyArn,
      endpoints: described,
      choices,
      ceilings,
      maxRunHandlers,
      inboxes,
    } satisfies Deployment);

    const functions = new Functions(this, 'Functions', {
      site,
      bundle: props.bundle ?? fileURLToPath(new URL('../../../bundle', import.meta.url)),
      logs: new LogGroup(this, 'FunctionLogs', logs),
      key,
      network: this.#network,
      environment: { [DEPLOYMENT_VARIABLE]: this.deployment },
    });
    const [worker, compiler] = [functions.addRole('WorkerRole'), functions.addRole('CompilerRole')];
    storage.grantReadWrite(worker);
    const grantModels = (role: IRole) => {
      for (const { secret } of Object.values(endpoints)) secret?.grantRead(role);
      grantBedrock(role, { endpoints: described, choices }, site);
    };
    grantModels(worker);
    storage.grantReadWrite(compiler);
    allow(compiler, ['iam:PassRole'], [graphRole.roleArn]);
    allow(compiler, ['states:DescribeStateMachine', 'states:CreateStateMachine'], [anyGraph], ANY_GRAPH);
    for (const handler of Object.keys(HANDLERS))
      functions.add(handler, 'work', COMPILERS.has(handler) ? compiler : worker, SIZES[handler]);

    const functionArn = (handler: string) => functions.get(handler).functionArn;
    const machines = new Machines(this, 'Machines', { site, key, logs: machineLogs, functionArn });
    const maintenance = new Maintenance(this, 'Upkeep', { site, functions, storage }).functions;
    maintenance.push(new Events(this, 'Events', { site, functions, storage }).function);
    this.#api = new Api(this, 'Api', {
      site,
      functions,
      storage,
      logs,
      authorizer,
      requestsPerSecond,
      grantModels,
    });
    const { gateway, role } = this.#api;
    const watched = { site, key, machines, gateway, table: storage.table, maintenance, dailySpendAlarmUsd };
    this.alarms = new Monitoring(this, 'Monitoring', watched).topic;
    new Nightly(this, 'Nightly', { site, functions, storage, topic: this.alarms, apiRole: role });
    if (inboxes?.length)
      new Inboxes(this, 'Inboxes', { site, functions, storage, inboxes, topic: this.alarms });
    this.url = gateway.apiEndpoint;
    this.table = storage.table;
    this.bucket = storage.bucket;
    this.api = gateway;
    this.functions = [...functions.all.values()];
    this.machines = [...machines.all.values()];
  }

  /** The functions' security groups, if they are in a VPC. */
  get connections(): Connections {
    return connectionsOf(this.#network);
  }

  /** A rule for the event that is sent when a run succeeds, fails, stops at its budget or is cancelled. */
  onRunEnded(id: string, options?: OnEventOptions): Rule {
    return this.#on(EVENTS.runEnded, id, options);
  }

  /** A rule for the further event that is sent when an experiment fails its gate. */
  onGateFailed(id: string, options?: OnEventOptions): Rule {
    return this.#on(EVENTS.gateFailed, id, options);
  }

  #on(type: string, id: string, { target, ...options }: OnEventOptions = {}): Rule {
    const rule = new Rule(this, id, options);
    rule.addEventPattern({
      source: [EVENTS.source],
      detailType: [type],
      detail: { deployment: [this.#name] },
    });
    rule.addTarget(target);
    return rule;
  }

  /** Lets a principal use the API: all its runs and schedules, and its money up to the ceilings. */
  grantInvoke(grantee: IGrantable): Grant {
    return this.#api.grantInvoke(grantee);
  }
}
