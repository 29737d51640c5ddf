import { App, Stack } from 'aws-cdk-lib';
import { HttpJwtAuthorizer } from 'aws-cdk-lib/aws-apigatewayv2-authorizers';
import { SecurityGroup, SubnetType, Vpc } from 'aws-cdk-lib/aws-ec2';
import { Key } from 'aws-cdk-lib/aws-kms';
import { Thinksteps } from '../../../lib/hosts/cdk/index.ts';

/** The construct with every property that fits it into an account. */
export function fitted(outdir, bundle) {
  const app = new App({ outdir });
  const stack = new Stack(app, 'Fitted');
  const vpc = new Vpc(stack, 'Vpc', { natGateways: 1 });
  vpc.addFlowLog('Flows');
  const thinksteps = new Thinksteps(stack, 'Thinksteps', {
    name: 'acme',
    bundle,
    vpc,
    vpcSubnets: { subnetType: SubnetType.PRIVATE_WITH_EGRESS },
    securityGroups: [new SecurityGroup(stack, 'Ours', { vpc })],
    encryptionKey: new Key(stack, 'Key', { enableKeyRotation: true }),
    authorizer: new HttpJwtAuthorizer('Staff', 'https://login.example.com', { jwtAudience: ['thinksteps'] }),
    maxRunHandlers: 20,
    inboxes: [{ procedure: 'tickets', budget: 1 }],
  });
  for (const lambda of thinksteps.functions) lambda.addEnvironment('OTEL_SERVICE_NAME', 'acme');
  thinksteps.onGateFailed('Gate');
  const { template, templateFullPath } = app.synth().getStackByName(stack.stackName);
  return { app, thinksteps, template, templateFullPath };
}
