import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';

const filesUnder = (folder: string) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) =>
    statSync(join(folder, name)).isFile(),
  );

/** The files under a folder in whose bytes a text stands. */
export const filesHolding = (folder: string, text: string): string[] =>
  filesUnder(folder).filter((name) => readFileSync(join(folder, name)).includes(text));

export const bytesUnder = (folder: string): number =>
  filesUnder(folder).reduce((sum, name) => sum + statSync(join(folder, name)).size, 0);
