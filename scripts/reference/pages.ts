import { readFileSync } from 'node:fs';
import { commandsReference } from './commands.ts';
import { routesReference } from './routes.ts';
import { configReference, experimentReference } from './settings.ts';

const GENERATED = /(?<=<!-- generated -->\n).*?(?=<!-- end -->)/gs;

/** Each page as it should be: what stands between its markers comes from the code, and the rest is kept. */
export async function referencePages(): Promise<[path: string, text: string][]> {
  const parts = {
    'docs/reference/cli.md': [commandsReference()],
    'docs/reference/api.md': [await routesReference()],
    'docs/reference/config.md': [configReference(), experimentReference()],
  };
  return Object.entries(parts).map(([path, texts]) => [
    path,
    readFileSync(path, 'utf8').replace(GENERATED, () => `\n${texts.shift()}\n\n`),
  ]);
}
