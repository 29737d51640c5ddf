import { isObject, type Json } from '../../json.ts';
import { labelKey, tidyLabel } from '../../text/labels.ts';
import { denies, deniesList } from '../hedges.ts';
import { lastJson, parsed, statedPart } from '../json-reply.ts';

type FindClass = (label: string) => string | undefined;

const NONE =
  /^(?:none|n\/a|no (?:tags|labels|classes))(?: of (?:them|these|the above))?(?: apply| applies)?$|^-$/i;

const TAGS_KEY = /tag|label|class|categor|topic|intent|answer|result/i;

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

/** The names under a key that speaks of tags, or those that are true in a checklist of the classes. */
function namesInObject(object: Record<string, Json>, find: FindClass): string[] | undefined {
  const keys = Object.keys(object);
  const usual = ['answer', 'tags', 'labels', 'classes'].find((key) => keys.includes(key));
  const [key = '', another] = usual ? [usual] : keys;
  const value = object[key];
  if (usual && typeof value === 'string') return namesInCell(value, find);
  if (another === undefined && Array.isArray(value))
    return TAGS_KEY.test(key) && !denies(key.replaceAll('_', ' ')) ? textsIn(value) : undefined;
  const isTicked = (name: string) => typeof object[name] === 'boolean' && find(name) !== undefined;
  return keys.length > 0 && keys.every(isTicked) ? keys.filter((name) => object[name]) : undefined;
}

/** The names that a reply lists, or undefined if it lists none and does not say so. */
export function namesInReply(reply: string, find: FindClass): string[] | undefined {
  const stated = statedPart(reply, 'answer|tags|labels|classes');
  const json = lastJson(stated);
  if (isObject(json)) return namesInObject(json, find);
  // A list may be what the words before or around it deny, as in "Excluded tags: card".
  const before = reply.slice(0, reply.lastIndexOf(stated)).trimEnd();
  if (denies(before.split(/[.!?\n]/).at(-1) ?? '')) return undefined;
  if (Array.isArray(json) && /^\W*\[|\]\W*$/.test(stated))
    return deniesList(stated) ? undefined : textsIn(json);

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
