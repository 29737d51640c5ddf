// The store's size, a disk that fills, and how long `serve` keeps a request waiting. The model is a fake.
// Usage, on Linux and after a build: npm run bench:storage [size] [disk] [files] [each]
import { fullDisk, storeSize } from './disk.ts';
import { openBench } from './harness.ts';
import { waitsForEach, waitsForFiles } from './serve.ts';

const PARTS = { size: storeSize, disk: fullDisk, files: waitsForFiles, each: waitsForEach };
const chosen = process.argv.slice(2);

const bench = await openBench();
try {
  for (const [name, part] of Object.entries(PARTS))
    if (chosen.length === 0 || chosen.includes(name)) await part(bench);
} finally {
  bench.close();
}
