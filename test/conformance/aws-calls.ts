/** Finds out which AWS calls were made, and asks a policy simulator about them. */
import { createServer, request as forward } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { runSimulation } from '@cloud-copilot/iam-simulate';
import { listenOnLoopback, stopServer } from '../support/aws-servers.ts';

const arn = (service, rest) => `arn:aws:${service}:us-east-1:000000000000:${rest}`;
const S3_ACTIONS = {
  GET: 's3:GetObject',
  HEAD: 's3:GetObject',
  PUT: 's3:PutObject',
  DELETE: 's3:DeleteObject',
};
const SCHEDULE_ACTIONS = { POST: 'Create', PUT: 'Update', DELETE: 'Delete' };

/** The [action, resource, context] triples that IAM checks for a request. */
function checksOf({ method, url, headers }, body) {
  // A presigned URL has its credential in the query.
  const [, service] = /\/([\w-]+)\/aws4_request/.exec(headers.authorization ?? decodeURIComponent(url));
  const { pathname, searchParams } = new URL(url, 'http://127.0.0.1');
  if (service === 's3' && searchParams.has('list-type'))
    return [['s3:ListBucket', `arn:aws:s3:::${pathname.replaceAll('/', '')}`]];
  const ofVersion = searchParams.has('versionId') ? 'Version' : '';
  if (service === 's3')
    return [[S3_ACTIONS[method] + ofVersion, `arn:aws:s3:::${decodeURIComponent(pathname.slice(1))}`]];
  if (service === 'sns') {
    const form = new URLSearchParams(String(body));
    return [[`sns:${form.get('Action')}`, form.get('TopicArn')]];
  }
  if (service === 'scheduler') {
    const { GroupName = searchParams.get('groupName'), Target } = JSON.parse(String(body) || '{}');
    const schedule = arn(service, `schedule/${GroupName}/${pathname.split('/').at(-1)}`);
    const passing = ['iam:PassRole', Target?.RoleArn, { 'iam:PassedToService': 'scheduler.amazonaws.com' }];
    return [[`scheduler:${SCHEDULE_ACTIONS[method]}Schedule`, schedule], ...(Target ? [passing] : [])];
  }
  const action = `${service}:${headers['x-amz-target'].split('.')[1]}`;
  const input = JSON.parse(body);
  if (service === 'dynamodb') return [[action, arn(service, `table/${input.TableName}`)]];
  if (service === 'events') return [[action, arn(service, 'event-bus/default')]];
  if (service === 'secretsmanager') return [[action, arn(service, `secret:${input.SecretId}-AbCdEf`)]];
  if (action !== 'states:CreateStateMachine')
    return [[action, input.stateMachineArn ?? input.executionArn ?? '*']];
  return [
    [action, arn(service, `stateMachine:${input.name}`)],
    ['iam:PassRole', input.roleArn],
  ];
}

/** Passes requests on to a loopback port. A function is known by its app id, to which Powertools adds its own. */
export async function startRecorder(port) {
  const calls = [];
  const server = createServer(async (request, response) => {
    const body = await buffer(request);
    // Whoever sends to a presigned URL does so as its signer.
    const presigned = request.url.includes('X-Amz-Signature');
    const caller = presigned ? 'api' : / app\/([a-z-]+?)-PT-/.exec(request.headers['user-agent'])?.[1];
    for (const [action, resource, context] of checksOf(request, body))
      calls.push({ caller, action, resource, context });
    const { method, url: path, headers } = request;
    forward({ host: '127.0.0.1', port, method, path, headers, agent: false }, (reply) =>
      reply.pipe(response.writeHead(reply.statusCode, reply.headers)),
    )
      .on('error', () => response.destroy())
      .end(body);
  });
  return { endpoint: await listenOnLoopback(server), calls, stop: () => stopServer(server) };
}

/**
 * What Step Functions does as a machine's role, going by AWS's documentation. MiniStack's histories do not say
 * what a Task called, so this reads every Task of the definition. One that is told its child may start any graph.
 */
export function machineCalls({ name, definition }, graphArns) {
  const calls = [];
  const add = (service, actions, resource) =>
    calls.push(...actions.map((action) => ({ caller: name, action: `${service}:${action}`, resource })));
  const child = (machineArn, label = '') => {
    add('states', ['StartExecution'], machineArn);
    const execution = `${machineArn.replace(':stateMachine:', ':execution:')}${label}:child`;
    add('states', ['DescribeExecution', 'StopExecution'], execution);
  };
  JSON.parse(definition, (key, value) => {
    if (key === 'FunctionName') add('lambda', ['InvokeFunction'], value);
    if (key === 'StateMachineArn') {
      for (const machineArn of value.startsWith('{%') ? graphArns : [value]) child(machineArn);
      const rule = arn('events', 'rule/StepFunctionsGetEventsForStepFunctionsExecutionRule');
      add('events', ['PutRule', 'PutTargets', 'DescribeRule'], rule);
    }
    if (key === 'Label') child(arn('states', `stateMachine:${name}`), `/${value}`);
    return value;
  });
  return calls;
}

/** KMS allows nothing unless the key's own policy does, so its calls need `resourcePolicy`. */
export async function isAllowed({ role, action, resource, context = {} }, Statement, resourcePolicy?) {
  const request = {
    principal: role,
    action,
    resource: { resource, accountId: '000000000000' },
    contextVariables: context,
  };
  const identityPolicies = [{ name: 'role', policy: { Version: '2012-10-17', Statement } }];
  const outcome = await runSimulation(
    { request, identityPolicies, resourcePolicy, serviceControlPolicies: [], resourceControlPolicies: [] },
    {},
  );
  if (outcome.resultType === 'error')
    throw new Error(`${action} ${resource}: ${JSON.stringify(outcome.errors)}`);
  return outcome.overallResult === 'Allowed';
}
