import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Duration, Size, Validations } from 'aws-cdk-lib';
import { Role, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import type { IKey } from 'aws-cdk-lib/aws-kms';
import {
  Architecture,
  Code,
  type FunctionProps,
  Function as Lambda,
  LoggingFormat,
  Runtime,
} from 'aws-cdk-lib/aws-lambda';
import type { ILogGroup } from 'aws-cdk-lib/aws-logs';
import { Construct } from 'constructs';

import { HANDLER_MEGABYTES } from '../../engine/aws-cost.ts';
import { HANDLER_VARIABLE, namesOf, type Site } from '../aws/deployment.ts';
import { grantKey } from './encryption.ts';
import { allow } from './grants.ts';
import { grantNetwork, type NetworkProps } from './network.ts';
import type { Storage } from './storage.ts';

/** What each part of the stack that adds functions is given. */
export interface Shared {
  site: Site;
  functions: Functions;
  storage: Storage;
}

/** A whole core, to read a file quickly, and room for four of the largest uploads. */
export const READS_FILES = { memorySize: 1769, ephemeralStorageSize: Size.gibibytes(2) };

interface FunctionsProps {
  site: Site;
  bundle: string;
  logs: ILogGroup;
  key?: IKey;
  network?: NetworkProps;
  environment: Record<string, string>;
}

/** The functions of the one bundle. None reserves concurrency, because a new account has too little. */
export class Functions extends Construct {
  readonly all = new Map<string, Lambda>();
  readonly #props: FunctionsProps;
  readonly #code: Code;

  constructor(scope: Construct, id: string, props: FunctionsProps) {
    super(scope, id);
    if (!existsSync(join(props.bundle, 'index.mjs')))
      throw new Error(`There is no bundle of the handlers in ${props.bundle}. Run "npm run build".`);
    this.#props = props;
    this.#code = Code.fromAsset(props.bundle);
    Validations.of(this).acknowledge({
      id: 'AwsSolutions-L1',
      reason: 'The runtime is pinned, so that an upgrade of the CDK does not change it.',
    });
  }

  /** An IAM role that can write the functions' logs, use the key and join the VPC, and as yet nothing else. */
  addRole(id: string): Role {
    const role = new Role(this, id, { assumedBy: new ServicePrincipal('lambda.amazonaws.com') });
    allow(role, ['logs:CreateLogStream', 'logs:PutLogEvents'], [this.#props.logs.logGroupArn]);
    grantKey(role, this.#props.key);
    grantNetwork(role, this.#props.network);
    return role;
  }

  /** `handler` names an export of lambdas/aws.ts. */
  add(name: string, handler: string, role: Role, size: Partial<FunctionProps> = {}): Lambda {
    const { site, logs, environment, network } = this.#props;
    const functionName = namesOf(site).own(name);
    const lambda = new Lambda(this, name, {
      functionName,
      code: this.#code,
      handler: `index.${handler}`,
      runtime: Runtime.NODEJS_24_X,
      architecture: Architecture.ARM_64,
      memorySize: HANDLER_MEGABYTES,
      timeout: Duration.minutes(15),
      role,
      logGroup: logs,
      loggingFormat: LoggingFormat.JSON,
      environment: { ...environment, [HANDLER_VARIABLE]: name },
      ...network,
      ...size,
    });
    this.all.set(name, lambda);
    return lambda;
  }

  get(name: string): Lambda {
    const lambda = this.all.get(name);
    if (!lambda) throw new Error(`A machine calls the handler ${name}, which HANDLERS lacks.`);
    return lambda;
  }
}
