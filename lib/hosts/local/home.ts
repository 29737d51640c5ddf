/** The folder that holds a laptop's state. */
export const homeOf = (env: Record<string, string | undefined>): string =>
  env.THINKSTEPS_HOME || '.thinksteps';
