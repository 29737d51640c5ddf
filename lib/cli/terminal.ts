import { printable } from '../text/format.ts';
import { figure, progressBar } from '../text/layout.ts';

let statusShown = false;

/** A command's result, on standard output. */
export function print(text: string): void {
  process.stdout.write(printable(text));
  // Node says nothing when a file takes only part of a write. The write after it fails, and is reported.
  process.stdout.write('\n');
}

/** A line of progress or a warning, on standard error. */
export function say(text: string): void {
  showStatus('');
  process.stderr.write(`${printable(text)}\n`);
}

/** A line that the next one replaces. Only a terminal gets it. */
export function showStatus(text: string): void {
  if (!process.stderr.isTTY || (!statusShown && text === '')) return;
  process.stderr.write(`\r\x1b[K${printable(text).slice(0, (process.stderr.columns || 80) - 1)}`);
  statusShown = text !== '';
}

let quartersShown = -1;

/** A download has the status line to itself. */
export const isDownloading = (): boolean => quartersShown >= 0 && quartersShown < 4;

export function showDownload(model: string, done: number, total: number): void {
  const share = done / total;
  const text = `Downloading ${model} (once), ${figure(Math.floor(done / 1e6))} of ${figure(Math.floor(total / 1e6))} MB`;
  const quarters = Math.floor(share * 4);
  if (process.stderr.isTTY) showStatus(done < total ? `${progressBar(share)} ${text}` : '');
  else if (quarters !== quartersShown) say(text);
  quartersShown = quarters;
}
