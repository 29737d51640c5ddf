/** The package's entry. What is exported here keeps working in every later release, so it is little. */

export type { RunReport, RunSummary } from './client/read.ts';
export { InputError, ThinkstepsError } from './errors.ts';
export type { RunRequest } from './features/index.ts';
export {
  type Classification,
  type ClassifierOptions,
  type ClassifyOptions,
  loadClassifier,
} from './library/classifier.ts';
export { type Client, connect } from './library/connect.ts';
