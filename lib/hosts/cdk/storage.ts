import { Duration, RemovalPolicy, Validations } from 'aws-cdk-lib';
import { AttributeType, BillingMode, Table, TableEncryption } from 'aws-cdk-lib/aws-dynamodb';
import type { IRole } from 'aws-cdk-lib/aws-iam';
import type { IKey } from 'aws-cdk-lib/aws-kms';
import { BlockPublicAccess, Bucket, BucketEncryption } from 'aws-cdk-lib/aws-s3';
import { Construct } from 'constructs';
import { UPLOAD_LIMITS } from '../../files/uploads.ts';
import { UPLOADS_PREFIX } from '../aws/uploads.ts';
import { allow } from './grants.ts';

/** The table can be restored to any time in this period, so deleted objects are kept for as long. */
const RECOVERY = Duration.days(35);
const UPLOADS_KEPT = Duration.millis(UPLOAD_LIMITS.keptMs);

/** The table and bucket of `DynamoStore`. Both outlive the stack, unless its first deploy is rolled back. */
export class Storage extends Construct {
  readonly table: Table;
  readonly bucket: Bucket;

  constructor(scope: Construct, id: string, encryptionKey?: IKey) {
    super(scope, id);
    const removalPolicy = RemovalPolicy.RETAIN_ON_UPDATE_OR_DELETE;
    this.table = new Table(this, 'Table', {
      partitionKey: { name: 'pk', type: AttributeType.STRING },
      sortKey: { name: 'sk', type: AttributeType.STRING },
      billingMode: BillingMode.PAY_PER_REQUEST,
      encryption: encryptionKey ? TableEncryption.CUSTOMER_MANAGED : TableEncryption.DEFAULT,
      encryptionKey,
      pointInTimeRecoverySpecification: { pointInTimeRecoveryEnabled: true },
      removalPolicy,
    });
    this.bucket = new Bucket(this, 'Bucket', {
      encryption: encryptionKey ? BucketEncryption.KMS : BucketEncryption.S3_MANAGED,
      encryptionKey,
      // Otherwise KMS bills a request for each object that is read or written.
      bucketKeyEnabled: encryptionKey && true,
      blockPublicAccess: BlockPublicAccess.BLOCK_ALL,
      enforceSSL: true,
      versioned: true,
      lifecycleRules: [
        {
          noncurrentVersionExpiration: RECOVERY,
          expiredObjectDeleteMarker: true,
          abortIncompleteMultipartUploadAfter: Duration.days(1),
        },
        { prefix: UPLOADS_PREFIX, expiration: UPLOADS_KEPT, noncurrentVersionExpiration: UPLOADS_KEPT },
      ],
      removalPolicy,
    });
    Validations.of(this.bucket).acknowledge({
      id: 'AwsSolutions-S1',
      reason: 'Only the roles of this stack use the bucket. CloudTrail data events can audit it if need be.',
    });
  }

  grantReadWrite(grantee: IRole): void {
    const items = ['GetItem', 'PutItem', 'DeleteItem', 'Query'].map((action) => `dynamodb:${action}`);
    allow(grantee, items, [this.table.tableArn]);
    allow(
      grantee,
      ['s3:GetObject', 's3:PutObject', 's3:DeleteObject'],
      [this.bucket.arnForObjects('values/*')],
      'Objects are named at run time, under one prefix.',
    );
    // Without it, S3 answers "access denied" for an object that is gone.
    allow(grantee, ['s3:ListBucket'], [this.bucket.bucketArn]);
  }

  /** For finding and removing the objects that no item points at. */
  grantSweep(grantee: IRole): void {
    allow(grantee, ['dynamodb:GetItem'], [this.table.tableArn]);
    const values = this.bucket.arnForObjects('values/*');
    allow(
      grantee,
      ['s3:GetObject', 's3:DeleteObject'],
      [values],
      'Objects are named at run time, under one prefix.',
    );
    allow(grantee, ['s3:ListBucket'], [this.bucket.bucketArn]);
  }

  grantUploads(grantee: IRole): void {
    const uploads = this.bucket.arnForObjects(`${UPLOADS_PREFIX}*`);
    allow(grantee, ['s3:GetObject', 's3:PutObject'], [uploads], 'Uploads are named for their content.');
  }
}
