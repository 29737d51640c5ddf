import { existsSync } from 'node:fs';

const CONFIG_FILES = ['thinksteps.config.yaml', 'thinksteps.config.yml'];

/** The folder that holds the local host's state. */
export const homeOf = (env: Record<string, string | undefined>): string =>
  env.THINKSTEPS_HOME || '.thinksteps';

export const configPathOf = (env: Record<string, string | undefined>): string | undefined =>
  env.THINKSTEPS_CONFIG || CONFIG_FILES.find((name) => existsSync(name));
