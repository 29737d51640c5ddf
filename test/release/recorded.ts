// The files in e37b67b/ say what that release offered, one fact to a line. Users' programs and stores rely on
// them, so they are never edited. They were written by running these tests in a checkout of that release,
// with RECORD_RELEASE=1.
import { readFileSync, writeFileSync } from 'node:fs';
import { expect } from 'vitest';

/** The facts that the release had under this name. */
export function recorded(name: string, facts: string[]): string[] {
  const file = new URL(`e37b67b/${name}.txt`, import.meta.url);
  if (process.env.RECORD_RELEASE) writeFileSync(file, `${[...new Set(facts)].join('\n')}\n`, { flag: 'wx' });
  return readFileSync(file, 'utf8').trimEnd().split('\n');
}

/** A later release may add facts, but may lose none. */
export function expectNoneLost(name: string, facts: string[]) {
  const present = new Set(facts);
  expect
    .soft(
      recorded(name, facts).filter((fact) => !present.has(fact)),
      `lost from ${name}`,
    )
    .toEqual([]);
}
