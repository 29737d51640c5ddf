import { percent } from './layout.ts';

/** Control characters drive terminals and break XML; direction overrides reorder what stands around them. */
const UNSAFE = /(?![\n\t])[\p{Cc}\p{Cs}\u202a-\u202e\u2066-\u2069\ufffe\uffff]/gu;

export const printable = (text: string): string => text.replace(/\r\n?/g, '\n').replace(UNSAFE, '\ufffd');

/** For JSON, or YAML's double quotes: writes the same characters, and Unicode's line ends, as escapes. */
export const withEscapes = (quoted: string): string =>
  quoted.replace(
    new RegExp(`${UNSAFE.source}|[\\u2028\\u2029\\ufeff]`, 'gu'),
    (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );

export const inline = (text: string): string => printable(text).replace(/\s+/g, ' ').trim();

export const score = (share: number | null): string => percent(share ?? undefined);
export const points = (share: number): string => (100 * share).toFixed(1).replace(/^-(?=0\.0$)/, '');
export const signed = (share: number): string => points(share).replace(/^(?!-|0\.0$)/, '+');
export const range = (interval: [number, number] | null, show = points): string =>
  interval ? `${show(interval[0])} to ${show(interval[1])}` : '-';

export const chance = (p: number): string => (p < 0.0001 ? '<0.0001' : p.toFixed(p < 0.1 ? 4 : 2));

/** To the cent, or to two digits where that is finer. */
export function dollars(usd: number): string {
  const small = usd > 0 && usd < 0.1;
  return usd.toLocaleString('en-US', {
    style: 'currency',
    currency: 'USD',
    ...(small && { maximumSignificantDigits: 2 }),
  });
}

export const duration = (ms: number): string =>
  ms < 999.5 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`;
