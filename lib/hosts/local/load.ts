import { createRequire } from 'node:module';
import { messageOf, ThinkstepsError } from '../../errors.ts';

/** Loads the local host. Its SQLite is a native build, which npm counts as optional and may have left out. */
export async function loadLocalHost() {
  try {
    // If an `import` met this error, Node 20 would end the process even though it was caught.
    createRequire(import.meta.url)('libsql');
  } catch (cause) {
    const [, build] = /^Cannot find module '(@libsql\/[\w-]+)'/.exec(messageOf(cause)) ?? [];
    const message = `Local runs need the package ${build}, which is not installed. Add it with "npm install --omit=optional ${build}", or use --remote.`;
    if (build) throw new ThinkstepsError('store_not_installed', message, { cause });
  }
  return import('./open.ts');
}
