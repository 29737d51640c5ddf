/** Takes the pictures from the newest teach and solve runs in a home: npx tsx scripts/screenshots.ts FOLDER */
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

for (const command of ['teach', 'solve']) {
  const run = runs.find((each) => each.command === command && each.status === 'succeeded');
  console.log(
    run ? `${command}.png: ${run.runId}, ${JSON.stringify(run.models)}` : `No ${command} run has succeeded.`,
  );
  if (!run) continue;
  const nodes = command === 'solve' ? (await service.graph(run.runId)).nodes : [];
  const node = nodes.findLast(({ operation }) => operation === 'LLM' || operation === 'EACH');
  const page = await browser.newPage({ viewport: { width: 1200, height: 800 } });
  await page.goto(`${server.url}/runs/${run.runId}${node ? `?node=${node.step}` : ''}`, {
    waitUntil: 'networkidle',
  });
  const last = await page
    .locator('.round[open], .call:nth-of-type(3)')
    .first()
    .boundingBox({ timeout: 2000 })
    .catch(() => null);
  const clip = { x: 0, y: 0, width: 1200, height: last ? last.y + last.height + 4 : 800 };
  await page.screenshot({
    clip,
    fullPage: true,
    path: fileURLToPath(new URL(`../docs/images/${command}.png`, import.meta.url)),
  });
}
await browser.close();
await server.close();
await host.close();
rmSync(home, { recursive: true });
