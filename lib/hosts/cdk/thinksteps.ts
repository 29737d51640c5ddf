import { fileURLToPath } from 'node:url';
import { RemovalPolicy, Stack } from 'aws-cdk-lib';
import type { Table } from 'aws-cdk-lib/aws-dynamodb';
import type { Grant, IGrantable } from 'aws-cdk-lib/aws-iam';
import { LogGroup, RetentionDays } from 'aws-cdk-lib/aws-logs';
import type { Bucket } from 'aws-cdk-lib/aws-s3';
import { Secret } from 'aws-cdk-lib/aws-secretsmanager';
import type { Topic } from 'aws-cdk-lib/aws-sns';
import { Construct } from 'constructs';
import type { z } from 'zod';
import { HANDLERS } from '../../features/index.ts';
import { invalidConfig } from '../../models/config.ts';
import { DEPLOYMENT_VARIABLE, type Deployment, namesOf } from '../aws/deployment.ts';
import { Api } from './api.ts';
import { grantBedrock } from './bedrock.ts';
import { Functions } from './functions.ts';
import { ANY_GRAPH, allow } from './grants.ts';
import { Machines, machineRole } from './machines.ts';
import { Maintenance } from './maintenance.ts';
import { Monitoring } from './monitoring.ts';
import { graphNeeds } from './needs.ts';
import { Nightly } from './nightly.ts';
import { describeEndpoints, describeSettings, type EndpointProps, type RunSettings } from './settings.ts';
import { Storage } from './storage.ts';

export interface ThinkstepsProps extends z.input<typeof RunSettings> {
  /** Starts the names of the functions and machines, so it is unique in a region. Default: `thinksteps`. */
  name?: string;
  /** Default: OpenAI as `default`, with its key in the secret `NAME/openai-api-key`. Bedrock needs no secret. */
  endpoints?: Record<string, EndpointProps>;
  /** Default: 20. */
  dailySpendAlarmUsd?: number;
  /** Default: one month. */
  logRetention?: RetentionDays;
  /** The folder of the bundled handlers. Default: the one that the package ships. */
  bundle?: string;
}

/** The handlers that call `machineFor`. Only these may create machines, and only the others may read keys. */
const COMPILERS = new Set(['compile-script', 'open-batch']);

/** The API, machines, functions and store that do runs on AWS. */
export class Thinksteps extends Construct {
  readonly table: Table;
  readonly bucket: Bucket;
  /** Every alarm goes here. */
  readonly alarms: Topic;
  /** What the functions are told, as JSON. It holds no key. */
  readonly deployment: string;
  /** What `--remote` takes. */
  readonly url: string;
  readonly #api: Api;

  constructor(scope: Construct, id: string, props: ThinkstepsProps = {}) {
    super(scope, id);
    const { name = 'thinksteps', dailySpendAlarmUsd = 20, logRetention = RetentionDays.ONE_MONTH } = props;
    if (!/^[A-Za-z][A-Za-z0-9-]{0,31}$/.test(name)) {
      const fix = 'Use a letter, then up to 31 letters, digits and hyphens.';
      throw invalidConfig(`"${name}" cannot name a deployment. ${fix}`);
    }
    const endpoints = props.endpoints ?? {
      default: {
        baseUrl: 'https://api.openai.com/v1',
        secret: Secret.fromSecretNameV2(this, 'OpenAiKey', `${name}/openai-api-key`),
      },
    };
    const stack = Stack.of(this);
    const described = describeEndpoints(endpoints, stack.region);
    const { choices, ceilings, requestsPerSecond } = describeSettings(props, described);
    const site = { name, partition: stack.partition, region: stack.region, account: stack.account };
    const { anyGraph } = namesOf(site);

    const logs = { retention: logRetention, removalPolicy: RemovalPolicy.DESTROY };
    // Under any other prefix, each log group takes room in an account-wide policy of 5,120 characters.
    const machineLogs = new LogGroup(this, 'MachineLogs', {
      logGroupName: `/aws/vendedlogs/states/${name}`,
      ...logs,
    });
    const storage = new Storage(this, 'Storage');
    const graphRole = machineRole(this, 'GraphRole', site, graphNeeds());
    this.deployment = stack.toJsonString({
      ...site,
      table: storage.table.tableName,
      bucket: storage.bucket.bucketName,
      graphRoleArn: graphRole.roleArn,
      machineLogsArn: machineLogs.logGroupArn,
      endpoints: described,
      choices,
      ceilings,
    } satisfies Deployment);

    const functions = new Functions(this, 'Functions', {
      site,
      bundle: props.bundle ?? fileURLToPath(new URL('../../../bundle', import.meta.url)),
      logs: new LogGroup(this, 'FunctionLogs', logs),
      environment: { [DEPLOYMENT_VARIABLE]: this.deployment },
    });
    const [worker, compiler] = [functions.addRole('WorkerRole'), functions.addRole('CompilerRole')];
    storage.grantReadWrite(worker);
    for (const { secret } of Object.values(endpoints)) secret?.grantRead(worker);
    grantBedrock(worker, { endpoints: described, choices }, site);
    storage.grantReadWrite(compiler);
    allow(compiler, ['iam:PassRole'], [graphRole.roleArn]);
    allow(compiler, ['states:DescribeStateMachine', 'states:CreateStateMachine'], [anyGraph], ANY_GRAPH);
    for (const handler of Object.keys(HANDLERS))
      functions.add(handler, 'work', COMPILERS.has(handler) ? compiler : worker);

    const functionArn = (handler: string) => functions.get(handler).functionArn;
    const machines = new Machines(this, 'Machines', { site, logs: machineLogs, functionArn });
    const maintenance = new Maintenance(this, 'Upkeep', { site, functions, storage }).functions;
    this.#api = new Api(this, 'Api', { site, functions, storage, logRetention, requestsPerSecond });
    const { gateway, role } = this.#api;
    const watched = { site, machines, gateway, table: storage.table, maintenance, dailySpendAlarmUsd };
    this.alarms = new Monitoring(this, 'Monitoring', watched).topic;
    new Nightly(this, 'Nightly', { site, functions, storage, topic: this.alarms, apiRole: role });
    this.url = gateway.apiEndpoint;
    this.table = storage.table;
    this.bucket = storage.bucket;
  }

  /** Lets a principal use the API: all its runs and schedules, and its money up to the ceilings. */
  grantInvoke(grantee: IGrantable): Grant {
    return this.#api.grantInvoke(grantee);
  }
}
