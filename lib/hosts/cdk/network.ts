import {
  Connections,
  type ISecurityGroup,
  type IVpc,
  SecurityGroup,
  type SubnetSelection,
} from 'aws-cdk-lib/aws-ec2';
import type { IRole } from 'aws-cdk-lib/aws-iam';
import type { Construct } from 'constructs';
import { invalidConfig } from '../../models/config.ts';
import { allow } from './grants.ts';

export interface NetworkProps {
  /** Every function runs in it. Its subnets need a NAT gateway, or the endpoints that docs/reference/aws.md lists. */
  vpc?: IVpc;
  /** Default: the private subnets. */
  vpcSubnets?: SubnetSelection;
  /** Default: one new group, which lets everything out and nothing in. */
  securityGroups?: ISecurityGroup[];
}

const INTERFACES = [
  'CreateNetworkInterface',
  'DescribeNetworkInterfaces',
  'DescribeSubnets',
  'DeleteNetworkInterface',
  'AssignPrivateIpAddresses',
  'UnassignPrivateIpAddresses',
].map((action) => `ec2:${action}`);

/** Where the functions run. They all share the same groups, so that one rule admits them all. */
export function networkOf(scope: Construct, { vpc, vpcSubnets, securityGroups }: NetworkProps): NetworkProps {
  if (!vpc && (vpcSubnets || securityGroups))
    throw invalidConfig('vpcSubnets and securityGroups need a vpc. Give it too.');
  if (!vpc) return {};
  const description = 'The functions of thinksteps.';
  const groups = securityGroups?.length
    ? securityGroups
    : [new SecurityGroup(scope, 'Group', { vpc, description })];
  return { vpc, vpcSubnets, securityGroups: groups };
}

export function connectionsOf({ securityGroups }: NetworkProps): Connections {
  if (!securityGroups)
    throw invalidConfig('Only functions in a VPC have connections. Give the construct a vpc.');
  return new Connections({ securityGroups });
}

export function grantNetwork(role: IRole, { vpc }: NetworkProps = {}): void {
  if (vpc) allow(role, INTERFACES, ['*'], 'Lambda needs these to join a VPC, and only on every resource.');
}
