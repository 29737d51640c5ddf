import { defaultProvider } from '@aws-sdk/credential-provider-node';
import { Hash } from '@smithy/hash-node';
import { SignatureV4 } from '@smithy/signature-v4';
import { InputError } from '../../errors.ts';
import type { Env } from '../../models/providers/endpoints.ts';

type Headers = Record<string, string>;
type Sign = (method: string, url: URL, headers: Headers, body?: string) => Promise<Headers>;

export const isLoopback = ({ hostname }: URL): boolean =>
  /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);

/** Signs with the ambient AWS credentials. Loopback needs none, so it is signed only if they are in `env`. */
export function signerFor(base: URL, env: Env): Sign {
  const region =
    /\.execute-api\.([a-z0-9-]+)\./.exec(base.hostname)?.[1] ?? env.AWS_REGION ?? env.AWS_DEFAULT_REGION;
  if (isLoopback(base) && !(env.AWS_ACCESS_KEY_ID && env.AWS_SECRET_ACCESS_KEY && region))
    return async (_method, _url, headers) => headers;
  if (!region) throw new InputError('no_region', `Cannot tell the region of ${base.host}. Set AWS_REGION.`);

  const ambient = defaultProvider();
  const credentials = () =>
    ambient().catch((cause) => {
      const message = `Found no AWS credentials to sign with (${cause.message}). Set AWS_PROFILE, or log in again.`;
      throw new InputError('no_credentials', message, { cause });
    });
  const signer = new SignatureV4({
    service: 'execute-api',
    region,
    credentials,
    sha256: Hash.bind(null, 'sha256'),
    applyChecksum: false,
  });
  return async (method, { protocol, host, hostname, pathname: path, searchParams }, headers, body) => {
    const query = Object.fromEntries(searchParams);
    const request = { method, protocol, hostname, path, query, headers: { ...headers, host }, body };
    return (await signer.sign(request)).headers;
  };
}
