import { App, Stack } from 'aws-cdk-lib';
import { Role, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import { expect, test } from 'vitest';
import { awsSetup } from '../../../lib/hosts/aws/setup.ts';
import { grantBedrock } from '../../../lib/hosts/cdk/bedrock.ts';
import { describeEndpoints, describeSettings } from '../../../lib/hosts/cdk/settings.ts';
import { chooseModel } from '../../../lib/models/providers/choose.ts';
import { blocksOf } from '../../guides/guides.ts';

const SITE = { name: 'acme', partition: 'aws', region: 'eu-west-1', account: '111111111111' };
const ON_BEDROCK = { default: { provider: 'bedrock' } };

function deploy(given, settings = {}) {
  const endpoints = describeEndpoints(given, SITE.region);
  const { choices } = describeSettings(settings, endpoints);
  const stack = new Stack(new App());
  const role = new Role(stack, 'Worker', { assumedBy: new ServicePrincipal('lambda.amazonaws.com') });
  grantBedrock(role, { endpoints, choices }, SITE);
  const statements = stack.resolve(role.node.tryFindChild('DefaultPolicy')?.document)?.Statement ?? [];
  const warnings = role.node.metadata.filter(({ type }) => type.endsWith('warning')).map(({ data }) => data);
  return {
    resources: statements.map(({ Resource }) => Resource),
    warnings,
    setup: awsSetup({ endpoints, choices }),
  };
}

test('with no model named, the defaults that a run gets are granted, with a warning of where they run', async () => {
  const { resources, warnings, setup } = deploy(ON_BEDROCK);
  for (const role of ['teacher', 'student']) {
    const { id, endpoint } = (await chooseModel(role, { name: undefined, prices: new Map() }, setup)).model;
    expect(endpoint.baseUrl).toBe('https://bedrock-runtime.eu-west-1.amazonaws.com');
    expect(resources).toContain(`arn:aws:bedrock:eu-west-1:111111111111:inference-profile/${id}`);
    expect(resources.flat()).toContain(`arn:aws:bedrock:::foundation-model/${id.replace('global.', '')}`);
  }
  expect([resources.length, warnings]).toEqual([4, Array(2).fill(expect.stringContaining('any region'))]);
});

test("models of other providers get no grant, and a model is granted in its endpoint's region", () => {
  const endpoints = {
    default: { baseUrl: 'https://example.com/v1' },
    far: { provider: 'bedrock', baseUrl: 'https://bedrock-runtime.us-west-2.amazonaws.com' },
  };
  const { resources, warnings } = deploy(endpoints, {
    teacher: 'gpt-6.2-sol',
    student: 'bedrock/qwen.qwen3-32b-v1:0',
  });
  expect([resources, warnings]).toEqual([
    ['arn:aws:bedrock:us-west-2::foundation-model/qwen.qwen3-32b-v1:0'],
    [],
  ]);
});

test.each([
  [ON_BEDROCK, { student: 'anthropic.*' }, /in full/],
  [{ default: { provider: 'bedrock', secret: { secretName: 'key' } } }, {}, /takes no secret/],
  [{ default: { provider: 'openai' } }, { student: 'bedrock/amazon.nova-micro-v1:0' }, /to endpoints/],
])('%j with %j is refused', (endpoints, settings, message) => {
  expect(() => deploy(endpoints, settings)).toThrow(message);
});

test("the guide's settings grant its two models, with no warning", () => {
  const [written] = blocksOf('docs/guides/serve-from-aws.md');
  const { endpoints, ...settings } = JSON.parse(/\{.*\}/s.exec(written)[0]).context.thinksteps;
  const { resources, warnings } = deploy(endpoints, settings);
  const profiles = resources.filter((arn) => `${arn}`.includes('inference-profile/'));
  expect(profiles.map((arn) => arn.split('/')[1]).sort()).toEqual([settings.student, settings.teacher]);
  expect(warnings).toEqual([]);
});
