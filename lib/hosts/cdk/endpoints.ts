import type { ISecret } from 'aws-cdk-lib/aws-secretsmanager';
import { z } from 'zod';
import { InputError } from '../../errors.ts';
import { DeployedEndpoint, type Deployment } from '../aws/deployment.ts';

export interface EndpointProps extends Omit<z.input<typeof DeployedEndpoint>, 'secretId'> {
  /** Holds the key as plain text. It is sent to `baseUrl` and nowhere else. */
  secret?: ISecret;
}

/** The endpoints as the functions are told them. A fault shows at synthesis rather than in the first run. */
export function describeEndpoints(endpoints: Record<string, EndpointProps>): Deployment['endpoints'] {
  const described = Object.entries(endpoints).map(([name, { secret, ...settings }]) => {
    const secretId = secret && (secret.secretFullArn ?? secret.secretName);
    const { data, error } = DeployedEndpoint.safeParse({ ...settings, secretId });
    if (error) throw new InputError('invalid_config', `endpoints.${name}: ${z.prettifyError(error)}`);
    const { protocol, hostname } = new URL(data.baseUrl);
    if (secret && protocol !== 'https:' && hostname !== '127.0.0.1') {
      throw new InputError('invalid_config', `endpoints.${name} would send its key unencrypted. Use https.`);
    }
    return [name, data] as const;
  });
  return Object.fromEntries(described);
}
