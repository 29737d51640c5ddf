/** Takes the README's picture from the newest teaching in a home: npx tsx scripts/screenshots.ts FOLDER */
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { startServer } from '../lib/api/server.ts';
import { uploadService } from '../lib/client/service.ts';
import { uploadFolder } from '../lib/files/upload-folder.ts';
import { openLocalHost, readSetup } from '../lib/hosts/local/open.ts';
import { buildConsole, launch } from '../test/browser/harness.ts';

const home = mkdtempSync(join(tmpdir(), 'thinksteps-'));
cpSync(process.argv[2] ?? '.thinksteps', home, { recursive: true });
buildConsole();
const env = { THINKSTEPS_HOME: home };
const setup = await readSetup(env);
const host = openLocalHost(env, setup.endpoints);
const service = uploadService(host, setup, { uploads: uploadFolder(join(home, 'uploads')) });
const server = await startServer(service, { port: 0, report: console.error });
const browser = await launch();
const { runs } = await service.list();

const run = runs.find(({ command, status }) => command === 'teach' && status === 'succeeded');
if (run) {
  const page = await browser.newPage({ viewport: { width: 1200, height: 1000 } });
  await page.goto(`${server.url}/runs/${run.runId}`, { waitUntil: 'networkidle' });
  await page.screenshot({ path: fileURLToPath(new URL('../docs/images/teach.png', import.meta.url)) });
}
console.log(run ? `teach.png: ${run.runId}, ${JSON.stringify(run.models)}` : 'No teaching has succeeded.');
await browser.close();
await server.close();
await host.close();
rmSync(home, { recursive: true });
