// Reads each format and export at two sizes, each in a process of its own under a cap on the heap. It reports
// CPU time, which other work on the machine disturbs less than the clock. `npm run bench:reading -- NAME…`
// It fails if CPU time or memory grows more than the file does.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { figure, table } from '../../lib/text/layout.ts';
import { FILES, sharedTextWorkbook } from './files.ts';

const ROWS = 10_000;
const HEAP_MIB = 256;

const folder = mkdtempSync(join(tmpdir(), 'thinksteps-bench-'));
// Bundled first, so that the figures hold no time or memory spent on TypeScript.
const reader = join(folder, 'read.cjs');
buildSync({ entryPoints: ['bench/reading/read.ts'], bundle: true, platform: 'node', outfile: reader });

function measure(name: string, content: string | Uint8Array) {
  const path = join(folder, name);
  writeFileSync(path, content);
  const output = execFileSync(process.execPath, [`--max-old-space-size=${HEAP_MIB}`, reader, path]);
  const result: { rows?: number; refusal?: string; seconds: number; mib: number } = JSON.parse(`${output}`);
  return { ...result, megabytes: statSync(path).size / 1e6 };
}

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(FILES);
const lines = [['File', 'MB', 'CPU s', 'Peak MiB', 'Size', 'CPU', 'Memory']];
try {
  for (const [name, write] of Object.entries(FILES).filter(([name]) => names.includes(name))) {
    const read = async (rows: number) => {
      const result = measure(name, await write(rows));
      if (result.rows !== rows) throw new Error(`${name}: ${result.refusal ?? `${result.rows} rows`}`);
      return result;
    };
    const [usual, large] = [await read(ROWS), await read(10 * ROWS)];
    const keys = ['megabytes', 'seconds', 'mib'] as const;
    const growth = keys.map((key) => large[key] / usual[key]);
    if (growth.some((times) => times > (growth[0] ?? 0))) process.exitCode = 1;
    lines.push([
      name,
      ...keys.map((key) => [usual, large].map((one) => one[key].toFixed(key === 'mib' ? 0 : 1)).join(', ')),
      ...growth.map((times) => `×${times.toFixed(1)}`),
    ]);
  }
  console.log(
    `${figure(ROWS)} and ${figure(10 * ROWS)} rows, with a heap of ${HEAP_MIB} MiB\n${table(lines)}`,
  );
  const { megabytes, seconds, mib, refusal } = measure('shared.xlsx', await sharedTextWorkbook(10 * ROWS));
  console.log(
    `\nOne long text in every row of a workbook: ${megabytes.toFixed(1)} MB, ${seconds.toFixed(1)} s, ${mib.toFixed(0)} MiB\n${refusal}`,
  );
} finally {
  rmSync(folder, { recursive: true });
}
