import { Size } from 'aws-cdk-lib';
import { AccessLogFormat } from 'aws-cdk-lib/aws-apigateway';
import {
  HttpApi,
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
import type { Shared } from './functions.ts';
import { ANY_RUN, allow, explainWildcards } from './grants.ts';

interface ApiProps extends Shared {
  logs: LogGroupProps;
  authorizer?: IHttpRouteAuthorizer;
  requestsPerSecond: number;
}

/** A whole core, to read a file quickly, and room for four of the largest uploads. */
const SIZE = { memorySize: 1769, ephemeralStorageSize: Size.gibibytes(2) };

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

/** An HTTP API whose one route takes every request that its authorizer allows to the Hono app. */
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
    const lambda = functions.add('api', 'api', role, SIZE);
    this.gateway = new HttpApi(this, 'Gateway', {
      apiName: site.name,
      createDefaultStage: false,
      defaultAuthorizer: authorizer,
      defaultIntegration: new HttpLambdaIntegration('App', lambda),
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
