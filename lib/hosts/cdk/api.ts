import { Duration } from 'aws-cdk-lib';
import { AccessLogFormat } from 'aws-cdk-lib/aws-apigateway';
import {
  HttpApi,
  HttpMethod,
  HttpStage,
  type IHttpRouteAuthorizer,
  LogGroupLogDestination,
} from 'aws-cdk-lib/aws-apigatewayv2';
import { HttpIamAuthorizer } from 'aws-cdk-lib/aws-apigatewayv2-authorizers';
import { HttpLambdaIntegration } from 'aws-cdk-lib/aws-apigatewayv2-integrations';
import { Grant, type IGrantable, type IRole, Role } from 'aws-cdk-lib/aws-iam';
import { LogGroup, type LogGroupProps } from 'aws-cdk-lib/aws-logs';
import { Construct } from 'constructs';
import { invalidConfig } from '../../models/config.ts';
import { namesOf, type Site } from '../aws/deployment.ts';
import { READS_FILES, type Shared } from './functions.ts';
import { ANY_RUN, allow, explainWildcards } from './grants.ts';

interface ApiProps extends Shared {
  logs: LogGroupProps;
  authorizer?: IHttpRouteAuthorizer;
  requestsPerSecond: number;
  /** Lets a role call the deployment's models. */
  grantModels(role: IRole): void;
}

/** It ends when the gateway gives up, so that nothing is bought for a caller who has gone. */
const ANSWERS_SIZE = { memorySize: 1024, timeout: Duration.seconds(30) };

/** Who asked for what, and never a body or a query. */
const LOGGED = {
  requestId: '$context.requestId',
  time: '$context.requestTime',
  caller: '$context.identity.userArn',
  ip: '$context.identity.sourceIp',
  method: '$context.httpMethod',
  path: '$context.path',
  status: '$context.status',
  ms: '$context.responseLatency',
  error: '$context.integrationErrorMessage',
};

/** An HTTP API that takes every request that its authorizer allows to the Hono app, in one of two functions. */
export class Api extends Construct {
  readonly role: IRole;
  readonly gateway: HttpApi;
  readonly #site: Site;
  readonly #usesIam: boolean;

  constructor(scope: Construct, id: string, props: ApiProps) {
    super(scope, id);
    const { site, functions, storage, authorizer = new HttpIamAuthorizer(), requestsPerSecond } = props;
    const { anyRun, resources } = namesOf(site);
    this.#site = site;
    this.#usesIam = authorizer instanceof HttpIamAuthorizer;

    const role = functions.addRole('ApiRole');
    this.role = role;
    storage.grantReadWrite(role);
    storage.grantUploads(role);
    allow(role, ['states:StartExecution'], [resources.machine('run')]);
    allow(role, ['states:DescribeExecution', 'states:StopExecution'], [anyRun], ANY_RUN);

    // The function runs on after the gateway times out, so a large run still starts and a retry finds it.
    const lambda = functions.add('api', 'api', role, READS_FILES);
    this.gateway = new HttpApi(this, 'Gateway', {
      apiName: site.name,
      createDefaultStage: false,
      defaultAuthorizer: authorizer,
      defaultIntegration: new HttpLambdaIntegration('App', lambda),
    });

    const answerer = functions.addRole('AnswererRole');
    storage.grantReadWrite(answerer);
    props.grantModels(answerer);
    // A script that is too slow becomes a run.
    allow(answerer, ['states:StartExecution'], [resources.machine('run')]);
    const answers = functions.add('answers', 'answers', answerer, ANSWERS_SIZE);
    this.gateway.addRoutes({
      path: '/v1/procedures/{name}/answers',
      methods: [HttpMethod.POST],
      integration: new HttpLambdaIntegration('Answers', answers),
    });

    const logs = new LogGroup(this, 'AccessLogs', {
      logGroupName: `/aws/vendedlogs/apigateway/${site.name}`,
      ...props.logs,
    });
    new HttpStage(this, 'Stage', {
      httpApi: this.gateway,
      autoDeploy: true,
      throttle: { rateLimit: requestsPerSecond, burstLimit: Math.ceil(2 * requestsPerSecond) },
      accessLogSettings: {
        destination: new LogGroupLogDestination(logs),
        format: AccessLogFormat.custom(JSON.stringify(LOGGED)),
      },
    });
  }

  grantInvoke(grantee: IGrantable): Grant {
    if (!this.#usesIam)
      throw invalidConfig(
        'grantInvoke works with IAM alone. With an authorizer of your own, that decides who may call.',
      );
    const routes = namesOf(this.#site).arn('execute-api', `${this.gateway.apiId}/*`);
    if (Role.isRole(grantee)) explainWildcards(grantee, [routes], 'It covers the routes of this one API.');
    return Grant.addToPrincipal({ grantee, actions: ['execute-api:Invoke'], resourceArns: [routes] });
  }
}
