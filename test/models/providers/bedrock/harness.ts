import { Config } from '../../../../lib/models/config.ts';
import { chooseModel } from '../../../../lib/models/providers/choose.ts';
import { Endpoints } from '../../../../lib/models/providers/endpoints.ts';
import { startBedrock } from '../../../support/fake-bedrock.ts';
import { clientsOf } from '../../harness.ts';

export const HAIKU = 'us.anthropic.claude-haiku-4-5-20251001-v1:0';

export async function choose(name, env, { role = 'student', ...given } = {}) {
  const config = Config.parse(given);
  const setup = { config, endpoints: new Endpoints(config, env) };
  return (await chooseModel(role, { name, prices: new Map() }, setup)).model;
}

/** The model client and the real SDK, against a fake Bedrock on loopback. */
export async function bedrockHarness(
  respond,
  id = HAIKU,
  { role = 'student', settings = {}, endpoint = {} } = {},
) {
  const { url, requests } = await startBedrock(respond);
  const name = `bedrock/${id}`;
  const config = { role, models: { [name]: settings }, endpoints: { bedrock: endpoint } };
  const model = await choose(name, { AWS_ENDPOINT_URL_BEDROCK_RUNTIME: url }, config);
  const { open, warnings } = clientsOf(url);
  return { requests, warnings, model, ...(await open({ models: { [role]: model } })) };
}
