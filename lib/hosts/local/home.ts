/** The folder that holds the local host's state. */
export const homeOf = (env: Record<string, string | undefined>): string =>
  env.THINKSTEPS_HOME || '.thinksteps';
