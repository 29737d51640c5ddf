import { Stack, Validations } from 'aws-cdk-lib';
import { type IRole, PolicyStatement } from 'aws-cdk-lib/aws-iam';

/** The reasons for the wildcards that several roles have. */
export const ANY_GRAPH = 'Graphs are named at run time, under one prefix.';
export const ANY_RUN = 'Executions are named for their runs.';

/** A resource as cdk-nag writes it in a finding. */
function flatten(value: unknown): string {
  if (typeof value !== 'object' || value === null) return String(value);
  const { Ref, 'Fn::GetAtt': attribute, 'Fn::Join': join } = value as Record<string, unknown[] | undefined>;
  if (join) return (join[1] as unknown[]).map(flatten).join(String(join[0]));
  return `<${attribute?.join('.') ?? Ref}>`;
}

/** Records, for cdk-nag, why a role has these wildcards. Any other that it gains is still reported. */
export function explainWildcards(role: IRole, resources: string[], reason: string): void {
  for (const resource of resources) {
    const id = `AwsSolutions-IAM5[Resource::${flatten(Stack.of(role).resolve(resource))}]`;
    Validations.of(role).acknowledge({ id, reason });
  }
}

/** Grants exactly these actions. Resources with a wildcard need the reason for it. */
export function allow(role: IRole, actions: string[], resources: string[], whyWildcard?: string): void {
  if (resources.length === 0) return;
  role.addToPrincipalPolicy(new PolicyStatement({ actions, resources }));
  if (whyWildcard) explainWildcards(role, resources, whyWildcard);
}
