import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';

/**
 * Reads `FILE#part#labels=FILE#names=FILE`. A file's own name may hold a `#`, so the longest start of the path
 * that exists is the file.
 */
export function splitPath(path: string): { file: string; part?: string; labels?: string; names?: string } {
  let end = path.length;
  while (end > 0 && !existsSync(path.slice(0, end))) end = path.lastIndexOf('#', end - 1);
  if (end <= 0) return { file: path };
  const [part, ...settings] = path.slice(end).split(/#(?=labels=|names=)/);
  const setting = (name: string) => settings.find((one) => one.startsWith(name))?.slice(name.length);
  return {
    file: path.slice(0, end),
    part: part?.slice(1) || undefined,
    labels: setting('labels='),
    names: setting('names='),
  };
}

export const beside = (file: string, other: string): string => resolve(dirname(file), other);

/** Every file that a data path reads. */
export function filesIn(path: string): string[] {
  const { file, labels, names } = splitPath(path);
  return [file, ...[labels, names].flatMap((other) => (other === undefined ? [] : beside(file, other)))];
}
