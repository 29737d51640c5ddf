import { buildConsole } from './harness.ts';

export function setup() {
  buildConsole();
}
