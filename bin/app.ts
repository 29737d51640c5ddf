import { App } from 'aws-cdk-lib';
import { ThinkstepsStack } from '../lib/hosts/cdk/stack.ts';

new ThinkstepsStack(new App());
