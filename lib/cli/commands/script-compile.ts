import { compileScript } from '../../../statemachines/compile.ts';
import { readTextFile } from '../../files/text.ts';
import { LOCAL } from '../../hosts/local/resources.ts';
import { parseScript } from '../../lwt/parse.ts';
import { withEscapes } from '../../text/format.ts';
import type { Outcome } from '../outcome.ts';

export async function compile(path: string): Promise<Outcome> {
  const definition = compileScript(parseScript(await readTextFile(path)), LOCAL);
  return { json: definition, text: withEscapes(JSON.stringify(definition, null, 2)) };
}
