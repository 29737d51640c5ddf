import type { IFunction } from 'aws-cdk-lib/aws-lambda';
import { Construct } from 'constructs';
import { namesOf } from '../aws/deployment.ts';
import type { Shared } from './functions.ts';
import { allow } from './grants.ts';
import { onRunEnded } from './signals.ts';

/** Tells the account's default event bus how each run ended. */
export class Events extends Construct {
  readonly function: IFunction;

  constructor(scope: Construct, id: string, { site, functions, storage }: Shared) {
    super(scope, id);
    const role = functions.addRole('AnnouncerRole');
    storage.grantReadWrite(role);
    allow(role, ['events:PutEvents'], [namesOf(site).arn('events', 'event-bus/default')]);
    this.function = functions.add('announce', 'announce', role);
    onRunEnded(this, site, ['SUCCEEDED', 'FAILED', 'TIMED_OUT', 'ABORTED'], this.function);
  }
}
