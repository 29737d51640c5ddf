import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tempFolder } from '../../../support/harness.ts';
import { choose, HAIKU } from './harness.ts';

const OHIO = { AWS_REGION: 'us-east-2' };

test('bedrock/MODEL needs only a region, and has its price', async () => {
  expect(await choose(`bedrock/${HAIKU}`, OHIO)).toMatchObject({
    id: HAIKU,
    endpoint: { provider: 'bedrock', baseUrl: 'https://bedrock-runtime.us-east-2.amazonaws.com' },
    price: { input: 1.1, cachedInput: 0.11, cacheWrite: 1.375, output: 5.5 },
  });
  const global = await choose(`bedrock/${HAIKU.replace('us.', 'global.')}`, OHIO);
  expect(global.price.input).toBe(1);
});

test.each([
  [{}, 'eu-west-1'],
  [{ AWS_PROFILE: 'work' }, 'ap-south-1'],
  [{ AWS_PROFILE: 'work', AWS_DEFAULT_REGION: 'us-west-2' }, 'us-west-2'],
])('with %j the region is %s', async (env, region) => {
  const HOME = tempFolder();
  mkdirSync(join(HOME, '.aws'));
  const saved =
    '[sso-session work]\nsso_region = x\n[profile work]\r\nsso_region=y\r\nregion=ap-south-1\r\n[default]\nregion = eu-west-1 # Ireland';
  writeFileSync(join(HOME, '.aws', 'config'), saved);
  const { endpoint } = await choose(`bedrock/${HAIKU}`, { HOME, ...env });
  expect(endpoint.baseUrl).toBe(`https://bedrock-runtime.${region}.amazonaws.com`);
});

test('as the default endpoint it has default models, with prices', async () => {
  const endpoints = { default: { provider: 'bedrock' } };
  for (const role of ['teacher', 'student'])
    expect((await choose(undefined, OHIO, { role, endpoints })).price.output).toBeGreaterThan(0);
});

test.each([
  [`bedrock/${HAIKU}`, {}, 'student', /Set AWS_REGION/],
  [
    'bedrock/arn:aws:bedrock:us-east-2:1:application-inference-profile/x',
    OHIO,
    'student',
    /--price bedrock\/arn/,
  ],
  [`bedrock/${HAIKU}`, OHIO, 'embedder', /amazon.titan-embed-text-v2:0/],
])('%s with %j as the %s is refused before a run', async (name, env, role, fix) => {
  await expect(choose(name, env, { role })).rejects.toThrow(fix);
});
