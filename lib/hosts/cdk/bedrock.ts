import { Annotations, Token } from 'aws-cdk-lib';
import { type IRole, PolicyStatement } from 'aws-cdk-lib/aws-iam';
import { invalidConfig } from '../../models/config.ts';
import { foundationModel, isInferenceProfile, regionOf } from '../../models/providers/bedrock/names.ts';
import { Endpoints } from '../../models/providers/endpoints.ts';
import { PROVIDERS } from '../../models/providers/index.ts';
import type { Deployment, Site } from '../aws/deployment.ts';
import { allow, explainWildcards } from './grants.ts';

type Settings = Pick<Deployment, 'endpoints' | 'choices'>;

const INVOKE = ['bedrock:InvokeModel'];

/** The teacher and student that a run gets if it names none. On Bedrock, a default must be granted too. */
function usualModels(role: IRole, { endpoints, choices }: Settings): string[] {
  const defaults = endpoints.default?.provider === 'bedrock' ? PROVIDERS.bedrock?.defaultModels : undefined;
  return (['teacher', 'student'] as const).flatMap((name) => {
    if (choices[name] || !defaults) return choices[name] ?? [];
    Annotations.of(role).addWarningV2(
      `thinksteps:default-${name}`,
      `The ${name} is ${defaults[name]}, which Bedrock may serve from any region. To keep texts in one geography, name a ${name} whose profile starts with it, such as us. or eu.`,
    );
    return defaults[name];
  });
}

/** The Bedrock models that the settings name, each with its endpoint's URL. */
function namedModels(role: IRole, settings: Settings): { id: string; baseUrl: string }[] {
  const { endpoints, choices } = settings;
  const router = new Endpoints({ endpoints }, {});
  const names = new Set([...usualModels(role, settings), ...Object.keys(choices.models)]);
  return [...names].flatMap((name) => {
    const { id: given = name, endpoint: listed } = choices.models[name] ?? {};
    const { id, endpoint } = listed === undefined ? router.route(given) : { id: given, endpoint: listed };
    if (endpoint === 'bedrock' && !endpoints.bedrock)
      throw invalidConfig(`${name} is on Bedrock. Add { bedrock: { provider: 'bedrock' } } to endpoints.`);
    const found = endpoints[endpoint];
    return found?.provider === 'bedrock' ? { id, baseUrl: found.baseUrl } : [];
  });
}

/** Lets a role call the Bedrock models that the settings name, and no others. */
export function grantBedrock(role: IRole, settings: Settings, site: Site): void {
  for (const { id, baseUrl } of namedModels(role, settings)) {
    if (/[*?]/.test(id)) throw invalidConfig(`"${id}" is no model's name. Name each Bedrock model in full.`);
    const arn = (region: string, rest: string) => `arn:${site.partition}:bedrock:${region}:${rest}`;
    const region = regionOf(baseUrl) ?? site.region;
    // A value that is known only at deployment is the ARN of something that the app makes.
    const isArn = id.startsWith('arn:') || Token.isUnresolved(id);
    if (!isArn && !isInferenceProfile(id)) {
      allow(role, INVOKE, [arn(region, `:foundation-model/${id}`)]);
      continue;
    }
    const profile = isArn ? id : arn(region, `${site.account}:inference-profile/${id}`);
    allow(role, INVOKE, [profile]);
    if (/:(foundation|provisioned|imported)-model\//.test(profile)) continue;
    // An application profile's ARN does not say which model is behind it.
    const model = profile.includes(':inference-profile/') ? foundationModel(id) : '*';
    // A global profile's model is also checked with no region.
    const regions = /(^|\/)global\./.test(id) ? ['*', ''] : ['*'];
    const resources = regions.map((anywhere) => arn(anywhere, `:foundation-model/${model}`));
    const conditions = { StringEquals: { 'bedrock:InferenceProfileArn': profile } };
    role.addToPrincipalPolicy(new PolicyStatement({ actions: INVOKE, resources, conditions }));
    explainWildcards(role, resources, 'Only through one inference profile, which picks the region.');
  }
}
