import { Tokenizer, TokenParser, TokenType } from '@streamparser/json';
import { InputError, messageOf } from '../errors.ts';
import type { Json } from '../json.ts';
import { decodeFile } from './encoding.ts';
import { invalidJson, keepNumbers, tooDeep } from './json-value.ts';
import { FILE_LIMITS, rowTooLong } from './limits.ts';
import type { Source } from './row.ts';

interface Item {
  line: number;
  value: Json;
  /** The key of the list that holds the item, where the document is an object. */
  list: string;
}

/** Where the rows are: one after another, in a list, or in the lists of an object. */
export type RowPath = '$' | '$.*' | '$.*.*';

/** Up to the last comma or line end outside a string, so that `keepNumbers` never sees half a value. */
const WHOLE_TOKENS = /^(?:"[^"\\]*(?:\\.[^"\\]*)*"|[^"])*[,\n]/;

/** Streams the values at the given path, each with the line that it starts on. */
export async function* scanJson(source: Source, rowPath: RowPath): AsyncGenerator<Item[]> {
  const { path } = source;
  const rowDepth = rowPath.split('.').length - 1;
  // With this separator, each line end is a token that can be counted.
  const tokenizer = new Tokenizer({ separator: '\n' });
  // Its own decoder drops a U+FEFF inside a string, and it has no option for that.
  Reflect.get(tokenizer, 'bufferedString').decoder = new TextDecoder('utf-8', { ignoreBOM: true });
  const parser = new TokenParser({
    paths: [rowPath],
    keepStack: false,
    separator: rowDepth ? undefined : '',
  });
  const items: Item[] = [];
  let line = 1;
  let depth = 0;
  let start = { line, offset: 0 };
  let comma = false;

  tokenizer.onToken = (found) => {
    const { token, offset } = found;
    if (token === TokenType.SEPARATOR) return void line++;
    if (depth <= rowDepth) start = { line, offset };
    if (offset - start.offset > FILE_LIMITS.rowCharacters) throw rowTooLong(path, start.line);
    const closes = token === TokenType.RIGHT_BRACE || token === TokenType.RIGHT_BRACKET;
    // A comma waits for the next token, because people leave one after the last row.
    if (comma && depth > 0 && !closes) parser.write({ token: TokenType.COMMA, value: ',' });
    comma = token === TokenType.COMMA;
    if (token === TokenType.LEFT_BRACE || token === TokenType.LEFT_BRACKET) depth++;
    if (closes) depth--;
    if (depth > rowDepth + FILE_LIMITS.nesting) throw tooDeep(path, line);
    if (!comma) parser.write(found);
  };
  parser.onValue = ({ value, key, stack }) => {
    if (typeof key !== 'string')
      items.push({ line: start.line, value: value as Json, list: String(stack[1]?.key) });
  };

  let held = '';
  try {
    for await (const piece of decodeFile(source)) {
      const [whole = ''] = WHOLE_TOKENS.exec(held + piece) ?? [];
      held = (held + piece).slice(whole.length);
      tokenizer.write(keepNumbers(source, whole));
      if (held.length > FILE_LIMITS.rowCharacters) throw rowTooLong(path, line);
      yield items.splice(0);
    }
    tokenizer.write(keepNumbers(source, held));
  } catch (error) {
    throw error instanceof InputError
      ? error
      : invalidJson(path, line, messageOf(error).replace(/ (?:at chunk|in state).*/s, ''));
  }
  if (depth > 0) throw invalidJson(path, line, 'the file ends too early');
  yield items;
}
