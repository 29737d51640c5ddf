import { isObject, type Json } from '../../json.ts';
import { labelKey, tidyLabel } from '../../text/labels.ts';
import { lastJson, parsed, statedPart } from '../json-reply.ts';

type FindClass = (label: string) => string | undefined;

const NONE =
  /^(?:none|n\/a|no (?:tags|labels|classes))(?: of (?:them|these|the above))?(?: apply| applies)?$|^-$/i;

const textsIn = (list: Json[]) =>
  list.every((item) => typeof item === 'string' || typeof item === 'number') ? list.map(String) : undefined;

/** Names that are joined by `;`, `|`, `,` or lines. A class's own name may hold any of those signs. */
function split(text: string, find: FindClass): string[] {
  if (find(text) !== undefined) return [text];
  const sign = ['\n', ';', '|'].find((one) => text.includes(one));
  if (!sign) return text.split(/[,，、]/);
  // Beside a stronger sign, a comma parts only names that are known.
  return text.split(sign).flatMap((part) => {
    const parts = split(part, find);
    return /[;|]/.test(part) || parts.every((name) => find(name) !== undefined) ? parts : [part];
  });
}

/** The names in a file's cell: a list as JSON or Python prints it, or joined names. Undefined if it is neither. */
export function namesInCell(cell: string, find: FindClass): string[] | undefined {
  const text = cell.trim();
  const json = /^[[{]/.test(text) ? parsed(text) : undefined;
  const quoted = /^[[{]\s*'.*'\s*[\]}]$/s.test(text) && [...text.matchAll(/'([^']*)'|"([^"]*)"/g)];
  if (json !== undefined && !Array.isArray(json)) return undefined;
  if (find(text) === undefined && NONE.test(text)) return [];
  const names = json ? textsIn(json) : quoted ? quoted.map(([, a, b]) => a ?? b ?? '') : split(text, find);
  return names?.map(tidyLabel).filter((name) => name !== '');
}

/** The names that a reply lists, or undefined if it lists none and does not say so. */
export function namesInReply(reply: string, find: FindClass): string[] | undefined {
  const stated = statedPart(reply, 'answer|tags|labels|classes');
  const json = lastJson(stated);
  if (isObject(json)) {
    const key = ['answer', 'tags', 'labels', 'classes'].find((one) => Object.hasOwn(json, one));
    const [only, another] = key ? [json[key]] : Object.values(json);
    if (another === undefined && Array.isArray(only)) return textsIn(only);
    if (key && typeof only === 'string') return namesInCell(only, find);
    const isChecklist = only !== undefined && Object.values(json).every((one) => typeof one === 'boolean');
    return isChecklist ? Object.keys(json).filter((name) => json[name]) : undefined;
  }
  // A list that stands in a sentence may be what the sentence denies.
  if (Array.isArray(json) && /^\W*\[|\]\W*$/.test(stated)) return textsIn(json);

  const bare = (name: string) =>
    find(name) ?? name.replace(/^\s*(?:[-*•]|\d+[.)]|and)\s+|^[\s*`"'[]+|[\s*`"'\].]+$/g, '');
  const [list = ''] = stated.split(/\n\s*\n/);
  if (stated === reply.trim() && list !== stated) return undefined;
  const names = split(list, (name) => find(bare(name)))
    .flatMap((name) => (find(bare(name)) === undefined ? name.split(/(?<=\S) and /) : name))
    .map((name) => bare(bare(name)))
    .filter((name) => labelKey(name) !== '');
  const [first = ''] = names;
  if (names.length === 1 && find(first) === undefined && NONE.test(first)) return [];
  return names.length > 0 ? names : undefined;
}
