import { afterAll } from 'vitest';
import { storeContract } from '../store/contract.ts';
import { createAwsStore } from '../support/aws-servers.ts';
import { startMoto } from '../support/moto.ts';

const moto = await startMoto();
afterAll(moto.stop);
const aws = await createAwsStore({ dynamo: moto.endpoint, s3: moto.endpoint });

storeContract(aws.open);
