import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { App } from 'aws-cdk-lib';
import { AccountRootPrincipal, Role } from 'aws-cdk-lib/aws-iam';
import { afterAll } from 'vitest';
import { ThinkstepsStack } from '../../../lib/hosts/cdk/stack.ts';

/** A folder for a test file, with the handlers freshly bundled into it. */
function bundled() {
  const folder = mkdtempSync(join(tmpdir(), 'thinksteps-'));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  const bundle = join(folder, 'bundle');
  execFileSync(process.execPath, ['--import', 'tsx', 'scripts/bundle.ts', bundle]);
  return { folder, bundle };
}

/** The ready stack, with one more role, `Caller`, which may use the API. */
export function synthesise(settings = {}, addTo = (_stack) => {}) {
  const { folder, bundle } = bundled();
  const app = new App({ outdir: join(folder, 'cdk.out'), context: { thinksteps: settings } });
  const stack = new ThinkstepsStack(app, bundle);
  const caller = new Role(stack, 'Caller', { assumedBy: new AccountRootPrincipal() });
  stack.thinksteps.grantInvoke(caller);
  addTo(stack);
  const { template, templateFullPath } = app.synth().getStackByName(stack.stackName);
  return { app, stack, folder, bundle, template, templateFullPath };
}

/** The template's resources with their references filled in, as if deployed at `site`. */
export function resolved(template, site) {
  const { partition, region, account, table, bucket, graphRoleArn, topicArn } = site;
  const pseudo = { 'AWS::Partition': partition, 'AWS::Region': region, 'AWS::AccountId': account };
  const arn = (service, rest) => `arn:${partition}:${service}:${region}:${account}:${rest}`;
  const refer = (id, attribute?) => {
    const { Type, Properties } = template.Resources[id];
    switch (Type.replace(/.*::/, '')) {
      case 'Table':
        return attribute ? arn('dynamodb', `table/${table}`) : table;
      case 'Bucket':
        return attribute ? `arn:${partition}:s3:::${bucket}` : bucket;
      case 'Function':
        return arn('lambda', `function:${Properties.FunctionName}`);
      case 'StateMachine':
        return arn('states', `stateMachine:${Properties.StateMachineName}`);
      case 'LogGroup':
        return arn('logs', `log-group:${Properties.LogGroupName ?? id}:*`);
      case 'Key':
        return arn('kms', `key/${id}`);
      case 'Topic':
        return topicArn ?? id;
      case 'Queue':
        return arn('sqs', Properties.QueueName ?? id);
      case 'Role':
        if (Properties.RoleName) return `arn:${partition}:iam::${account}:role/${fill(Properties.RoleName)}`;
        return id.includes('GraphRole') ? graphRoleArn : `arn:${partition}:iam::${account}:role/${id}`;
      default:
        return id;
    }
  };
  const fill = (value) => {
    if (Array.isArray(value)) return value.map(fill);
    if (typeof value !== 'object') return value;
    if (value.Ref) return pseudo[value.Ref] ?? refer(value.Ref);
    if (value['Fn::GetAtt']) return refer(...value['Fn::GetAtt']);
    if (value['Fn::Join']) return fill(value['Fn::Join'][1]).join(value['Fn::Join'][0]);
    return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, fill(inner)]));
  };
  const resources = Object.entries(fill(template.Resources)).map(([id, { Properties, ...rest }]) => ({
    id,
    ...rest,
    ...Properties,
  }));
  const all = (type) => resources.filter(({ Type }) => Type === `AWS::${type}`);
  const roleArn = (name) => refer(all('IAM::Role').find(({ id }) => id.includes(name)).id);
  const statementsOf = (role) =>
    all('IAM::Policy')
      .filter(({ Roles }) => Roles.includes(role))
      .flatMap(({ PolicyDocument }) => PolicyDocument.Statement);
  return { resources, all, roleArn, statementsOf };
}
