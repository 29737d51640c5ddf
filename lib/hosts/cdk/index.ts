/** `thinksteps/cdk`. Apart from the main entry, so that only those who import it need the CDK. */

export type { ThinkstepsProps } from './props.ts';
export type { EndpointProps } from './settings.ts';
export { Thinksteps } from './thinksteps.ts';
