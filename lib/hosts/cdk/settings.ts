import type { ISecret } from 'aws-cdk-lib/aws-secretsmanager';
import { z } from 'zod';
import { Inbox } from '../../features/serving/inboxes.ts';
import { Budget, invalidConfig } from '../../models/config.ts';
import { Endpoints, providerNamed } from '../../models/providers/endpoints.ts';
import { addressOf } from '../../models/providers/index.ts';
import { Choices, DeployedEndpoint, type Deployment } from '../aws/deployment.ts';

/** The settings that the construct and the ready stack share. */
export const RunSettings = z.object({
  ...Choices.shape,
  /** The most that one run's budget may be. */
  maxRunUsd: Budget.default(20),
  /**
   * The most that all runs may spend on models in a day (UTC). Each run holds its whole budget until it ends, so the
   * defaults allow 20 at once. A run counts on the day that it ends, and deleting it refunds nothing.
   */
  maxDayUsd: Budget.default(100),
  /** The most handlers that one run uses at once. A new account has 10 in all, and the API needs its share. */
  maxRunHandlers: z.number().int().min(4).max(40).default(8),
  /** The API's steady rate. It takes bursts of twice as many. */
  requestsPerSecond: z.number().positive().default(20),
  /** Files dropped in the bucket under `inbox/PROCEDURE/` are answered, and the results go under `outbox/PROCEDURE/`. */
  inboxes: z.array(Inbox).optional(),
});

/** Lambda's environment holds 4 KB, and the names and ARNs beside these take up to 1.2 KB. */
const MOST_BYTES = 2800;

/** What requests may choose and spend. A fault shows at synthesis rather than in the first run. */
export function describeSettings(given: z.input<typeof RunSettings>, endpoints: Deployment['endpoints']) {
  const { data, error } = RunSettings.safeParse(given);
  if (error) throw invalidConfig(z.prettifyError(error));
  const { maxRunUsd: run, maxDayUsd: day, requestsPerSecond, maxRunHandlers, inboxes, ...choices } = data;
  if ((choices.budget ?? 0) > Math.min(run, day))
    throw invalidConfig('The default budget is over maxRunUsd or maxDayUsd. Lower it.');
  for (const [i, { procedure, budget = 0 }] of inboxes?.entries() ?? []) {
    if (budget > Math.min(run, day))
      throw invalidConfig(`The budget of the inbox ${procedure} is over maxRunUsd or maxDayUsd. Lower it.`);
    if (inboxes?.findIndex((other) => other.procedure === procedure) !== i)
      throw invalidConfig(`There are two inboxes for ${procedure}. Remove one.`);
  }
  const routes = new Endpoints({ endpoints }, {});
  for (const [name, { id = name, endpoint = routes.route(id).endpoint }] of Object.entries(choices.models)) {
    if (Object.hasOwn(endpoints, endpoint)) continue;
    throw invalidConfig(`models.${name} is on the endpoint "${endpoint}". Add it to endpoints.`);
  }
  if (Buffer.byteLength(JSON.stringify([choices, endpoints, inboxes])) > MOST_BYTES) {
    const message = `The models, endpoints and inboxes take over ${MOST_BYTES} bytes, which Lambda's environment cannot hold. List fewer.`;
    throw invalidConfig(message);
  }
  return { choices, ceilings: { run, day }, requestsPerSecond, maxRunHandlers, inboxes };
}

export interface EndpointProps extends Omit<z.input<typeof DeployedEndpoint>, 'secretId' | 'baseUrl'> {
  /**
   * Default: the usual URL of its `provider`. For Bedrock that is the stack's region, and the model behind an
   * inference profile is allowed only through that profile.
   */
  baseUrl?: string;
  /**
   * Holds the key as plain text; the template has only its name, and a function keeps the key for 30 seconds. It is
   * sent to `baseUrl`, which must be https, and nowhere else: a run that was started with another URL fails.
   */
  secret?: ISecret;
}

const isPrivate = ({ protocol, hostname }: URL) => protocol === 'https:' || hostname === '127.0.0.1';

/** The endpoints as the functions are told them. A fault shows at synthesis rather than in the first run. */
export function describeEndpoints(
  endpoints: Record<string, EndpointProps>,
  region: string,
): Deployment['endpoints'] {
  const described = Object.entries(endpoints).map(([name, { secret, ...settings }]) => {
    const secretId = secret && (secret.secretFullArn ?? secret.secretName);
    const { data, error } = DeployedEndpoint.partial({ baseUrl: true })
      .strict()
      .safeParse({ ...settings, secretId });
    if (error) throw invalidConfig(`endpoints.${name}: ${z.prettifyError(error)}`);
    const provider = providerNamed(name, settings);
    if (secret && provider === 'bedrock')
      throw invalidConfig(`endpoints.${name} takes no secret: the functions' role signs for Bedrock.`);
    const { baseUrl } = data;
    if (secret && baseUrl && !isPrivate(new URL(baseUrl))) {
      throw invalidConfig(`endpoints.${name} would send its key unencrypted. Use https.`);
    }
    if (baseUrl) return [name, { ...data, baseUrl }] as const;
    // A key must not go to OpenAI only because its endpoint's URL was left out.
    const address = (settings.provider ?? name) === provider ? addressOf(provider) : undefined;
    if (!address) throw invalidConfig(`endpoints.${name} needs a baseUrl or a provider.`);
    const usual = address.url((variable) => (variable === 'AWS_REGION' ? region : undefined));
    if (!usual.startsWith('https:')) throw invalidConfig(`endpoints.${name} needs a baseUrl.`);
    return [name, { ...data, provider, baseUrl: usual }] as const;
  });
  return Object.fromEntries(described);
}
