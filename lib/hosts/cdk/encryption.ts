/** Who may use the deployment's own key, if it has one. */
import { type IRole, PolicyStatement, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import type { IKey } from 'aws-cdk-lib/aws-kms';
import { namesOf, type Site } from '../aws/deployment.ts';
import { allow } from './grants.ts';

const USE = ['kms:Encrypt', 'kms:Decrypt', 'kms:GenerateDataKey', 'kms:DescribeKey'];

/** There is no `kms:ViaService` condition, because Step Functions uses the key as the machine's role itself. */
export function grantKey(role: IRole, key: IKey | undefined): void {
  if (key) allow(role, USE, [key.keyArn]);
}

/** The services that use the key as themselves. The policy of a key that was imported cannot be changed from here. */
export function admitServices(key: IKey, site: Site): void {
  const admit = (service: string, actions: string[], conditions: Record<string, unknown>) =>
    key.addToResourcePolicy(
      new PolicyStatement({
        principals: [new ServicePrincipal(service)],
        actions,
        resources: ['*'],
        conditions,
      }),
    );
  // Naming the groups themselves would make a cycle, since they name the key.
  const groups = namesOf(site).arn('logs', 'log-group:*');
  admit(
    `logs.${site.region}.amazonaws.com`,
    ['kms:Encrypt', 'kms:Decrypt', 'kms:ReEncrypt*', 'kms:GenerateDataKey*', 'kms:DescribeKey'],
    { ArnLike: { 'kms:EncryptionContext:aws:logs:arn': groups } },
  );
  // Alarms publish to the topic.
  admit('cloudwatch.amazonaws.com', ['kms:Decrypt', 'kms:GenerateDataKey*'], {
    StringEquals: { 'aws:SourceAccount': site.account },
  });
}
