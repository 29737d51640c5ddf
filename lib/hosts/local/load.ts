import { ThinkstepsError } from '../../errors.ts';

/** Loads the local host. Its SQLite is a native build, which npm counts as optional and may have left out. */
export function loadLocalHost() {
  return import('./open.ts').catch((cause) => {
    const [build] = /@libsql\/[\w-]+/.exec(cause.message) ?? [];
    if (cause.code !== 'MODULE_NOT_FOUND' || !build) throw cause;
    const message =
      `Local runs need the package ${build}, which is not installed. Install thinksteps again without ` +
      `--omit=optional, or run "npm install ${build}" beside it. --remote works without it.`;
    throw new ThinkstepsError('store_not_installed', message, { cause });
  });
}
