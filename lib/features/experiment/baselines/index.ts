export { BASELINES, type Baseline } from './baseline.ts';
export { baselineCalls, taskPromptOf } from './estimate.ts';
export { runBaseline } from './run.ts';
