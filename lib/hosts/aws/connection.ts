import { GetSecretValueCommand, type SecretsManagerClient } from '@aws-sdk/client-secrets-manager';
import { RequestError, refusal } from '../../models/errors.ts';
import type { Endpoint } from '../../models/model.ts';
import type { Connection } from '../../models/provider.ts';
import { connectProviders } from '../../models/providers/index.ts';
import type { Deployment } from './deployment.ts';

/** Short, so that a key that was replaced is soon in use. */
const CACHE_MS = 30_000;

/** Errors of Secrets Manager that no retry will fix. A secret that does not exist can show as access denied. */
const UNREADABLE = new Set([
  'ResourceNotFoundException',
  'AccessDeniedException',
  'InvalidRequestException',
  'InvalidParameterException',
  'DecryptionFailure',
]);

/** A deployment's models. A run can choose among its endpoints, and has no say in where a request or key goes. */
export function awsConnection(
  endpoints: Deployment['endpoints'],
  secrets: SecretsManagerClient,
  now = Date.now,
): Connection {
  const keys = new Map<string, { until: number; key: Promise<string> }>();

  function secretOf({ name, baseUrl }: Endpoint): string | undefined {
    const deployed = Object.hasOwn(endpoints, name) ? endpoints[name] : undefined;
    if (deployed?.baseUrl === baseUrl) return deployed.secretId;
    throw refusal(
      deployed ? 'endpoint_moved' : 'unknown_endpoint',
      `This run uses ${baseUrl} as the endpoint "${name}", which the deployment does not. Deploy with that endpoint, or start a new run.`,
    );
  }

  async function keyFor(endpoint: Endpoint) {
    const secretId = secretOf(endpoint);
    if (!secretId) return undefined;
    let cached = keys.get(secretId);
    if (!cached || cached.until <= now()) {
      cached = { until: now() + CACHE_MS, key: readKey(secrets, secretId) };
      keys.set(secretId, cached);
      cached.key.catch(() => keys.delete(secretId));
    }
    return cached.key;
  }
  const { send, batches } = connectProviders({ keyFor });

  const explaining: Connection['send'] = async (model, request, warn, signal) => {
    const secretId = secretOf(model.endpoint);
    try {
      return await send(model, request, warn, signal);
    } catch (error) {
      if (!(error instanceof RequestError && error.code === 'bad_key')) throw error;
      // The usual message names a variable, which means nothing here.
      if (secretId) keys.delete(secretId);
      const fix = secretId
        ? `Put a key that may use it in the secret ${secretId}`
        : 'Deploy it with a secret';
      throw refusal(
        error.code,
        `${model.endpoint.baseUrl} refused access to ${model.id}. ${fix}, then resume.`,
      );
    }
  };
  return { send: explaining, batches };
}

async function readKey(secrets: SecretsManagerClient, SecretId: string): Promise<string> {
  const { SecretString = '' } = await secrets
    .send(new GetSecretValueCommand({ SecretId }))
    .catch(({ name }: Error) => {
      const cause = `The secret ${SecretId} cannot be read (${name}).`;
      if (UNREADABLE.has(name)) throw refusal('missing_key', `${cause} Put the key in it, then resume.`);
      throw new RequestError('secret_unavailable', cause, { reach: 'moment', charge: 'nothing' });
    });
  const key = SecretString.trim();
  // The console stores a secret as a JSON object unless told otherwise.
  if (/^[!-~]+$/.test(key) && !key.startsWith('{')) return key;
  throw refusal(
    'missing_key',
    `The secret ${SecretId} must hold the key alone, as plain text. Set it, then resume.`,
  );
}
