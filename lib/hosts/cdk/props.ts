import type { IHttpRouteAuthorizer } from 'aws-cdk-lib/aws-apigatewayv2';
import type { IKey } from 'aws-cdk-lib/aws-kms';
import type { RetentionDays } from 'aws-cdk-lib/aws-logs';
import type { z } from 'zod';
import { invalidConfig } from '../../models/config.ts';
import type { NetworkProps } from './network.ts';
import { type EndpointProps, RunSettings } from './settings.ts';

export interface ThinkstepsProps extends z.input<typeof RunSettings>, NetworkProps {
  /**
   * Starts the names of the functions, machines and the schedules' group, so it is unique in a region. Up to 32
   * letters, digits and hyphens. Default: `thinksteps`.
   */
  name?: string;
  /** Default: OpenAI as `default`, with its key in the secret `NAME/openai-api-key`. Bedrock needs no secret. */
  endpoints?: Record<string, EndpointProps>;
  /** Encrypts the table, the bucket, the logs, the topic and every machine. Default: AWS's own keys. */
  encryptionKey?: IKey;
  /** Decides who may call the API. Default: IAM. */
  authorizer?: IHttpRouteAuthorizer;
  /** Default: 20. */
  dailySpendAlarmUsd?: number;
  /** Default: one month. */
  logRetention?: RetentionDays;
  /** The folder of the bundled handlers. Default: the one that the package ships. */
  bundle?: string;
}

const OWN: Record<Exclude<keyof ThinkstepsProps, keyof typeof RunSettings.shape>, true> = {
  name: true,
  endpoints: true,
  vpc: true,
  vpcSubnets: true,
  securityGroups: true,
  encryptionKey: true,
  authorizer: true,
  dailySpendAlarmUsd: true,
  logRetention: true,
  bundle: true,
};

/** A misspelt property would otherwise leave the stack without its key or its VPC, and say nothing. */
export function checkProps(props: ThinkstepsProps): void {
  const known = Object.keys({ ...OWN, ...RunSettings.shape });
  const unknown = Object.keys(props).find((name) => !known.includes(name));
  if (unknown !== undefined)
    throw invalidConfig(`Thinksteps has no property "${unknown}". It takes ${known.sort().join(', ')}.`);
  if (props.name !== undefined && !/^[A-Za-z][A-Za-z0-9-]{0,31}$/.test(props.name)) {
    const fix = 'Use a letter, then up to 31 letters, digits and hyphens.';
    throw invalidConfig(`"${props.name}" cannot name a deployment. ${fix}`);
  }
}
