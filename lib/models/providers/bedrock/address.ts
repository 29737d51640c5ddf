import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../../errors.ts';
import type { Address, Variables } from '../../provider.ts';
import { usualUrl } from './names.ts';

/** The region that `aws configure` saved. The SDK could read it, but a dry run must not have to load that. */
function savedRegion(variable: Variables): string | undefined {
  const home = variable('HOME') ?? variable('USERPROFILE');
  const file = variable('AWS_CONFIG_FILE') ?? (home && join(home, '.aws', 'config'));
  if (!file || !existsSync(file)) return undefined;
  const profile = variable('AWS_PROFILE') ?? 'default';
  const section = readFileSync(file, 'utf8')
    .split(/^\s*\[/m)
    .find((text) => /^\s*(?:profile\s+)?["']?(.*?)["']?\s*\]/.exec(text)?.[1] === profile);
  return /^\s*region\s*=\s*([\w-]+)/m.exec(section ?? '')?.[1];
}

export const address: Address = {
  url(variable) {
    const given = variable('AWS_ENDPOINT_URL_BEDROCK_RUNTIME') ?? variable('AWS_ENDPOINT_URL');
    if (given) return given;
    const region = variable('AWS_REGION') ?? variable('AWS_DEFAULT_REGION') ?? savedRegion(variable);
    if (region) return usualUrl(region);
    const message = 'Bedrock needs a region. Set AWS_REGION, or give your profile one with "aws configure".';
    throw new InputError('no_region', message);
  },
  urlVariable: 'AWS_REGION',
  keyVariables: [],
  needsKey: () => false,
};
