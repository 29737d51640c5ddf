import { InputError } from '../errors.ts';
import { fieldName, nameKey } from './names.ts';
import type { Profile } from './profile.ts';
import { excerpt, listOf, type Table } from './row.ts';

export function findColumn({ path, columns }: Table, given: string, flag: string): string {
  const inner = columns.filter((name) => fieldName(name) === nameKey(given));
  const found =
    columns.find((name) => name === given) ??
    columns.find((name) => nameKey(name) === nameKey(given)) ??
    (inner.length === 1 ? inner[0] : undefined) ??
    (/^\s*\d+\s*$/.test(given) ? columns[Number(given) - 1] : undefined);
  if (found !== undefined) return found;
  throw new InputError(
    'unknown_column',
    `${path} has no column ${excerpt(given)}. Give ${flag} one of ${listOf(columns)}, or a position from 1 to ${columns.length}.`,
  );
}

/** An export's columns go by their last part, as `data.review` does. Elsewhere only `.text` and `.label` count. */
export function byName({ path, roles }: Table, columns: string[], tiers: string[][], flag: string) {
  // A model's answer is no truth, even if it is called `prediction.label`.
  const given = columns.filter((name) => !/(?:predict|suggest|guess).*\./i.test(name));
  const matches = (tier: string[] = [], key = nameKey) => given.filter((name) => tier.includes(key(name)));
  const byTier = tiers.flatMap((tier) => [matches(tier), roles ? matches(tier, fieldName) : []]);
  const found = [...byTier, matches(tiers[0], fieldName)].find((names) => names.length > 0) ?? [];
  if (found.length <= 1) return found[0];
  throw new InputError(
    'ambiguous_columns',
    `${path}: each of ${listOf(found)} could be meant. Choose with ${flag} NAME.`,
  );
}

export const choiceNote = (name: string, use: 'text' | 'label'): string =>
  `Took ${excerpt(name)} as the ${use}. To choose another column, pass --${use}-column.`;

export function likeliestText(
  { path, columns, named }: Table,
  profiles: Profile[],
  withheld: string[],
): string {
  const words = profiles.filter(({ numeric }) => !numeric);
  const varied = words.filter(({ repeats }) => !repeats);
  const [first, second] = (varied.length > 0 ? varied : words).sort((a, b) => b.length - a.length);
  if (first && (second ? first.length >= 2 * second.length : !(named && first.repeats))) return first.name;
  if (columns.length === 1 && columns[0] !== undefined && !named) return columns[0];
  const why = withheld.length > 0 ? ` ${listOf(withheld)} may give the label away.` : '';
  throw new InputError(
    'no_text_column',
    `${path}: cannot tell which of ${listOf(words.length > 1 ? words.map(({ name }) => name) : columns)} holds the text.${why} Pass --text-column NAME, once for each column that the model should see.`,
  );
}
