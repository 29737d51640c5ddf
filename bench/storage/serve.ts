import { setTimeout } from 'node:timers/promises';
import { strToU8, zipSync } from 'fflate';
import { connect } from '../../lib/client/index.ts';
import type { RunRequest } from '../../lib/features/index.ts';
import { type Bench, secondsSince } from './harness.ts';

const MODEL = { student: 'fake', prices: ['fake=0/0'] };
const RELATION = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';

/** A workbook of one column, whose rows are these positions in its shared strings. */
function workbook(strings: string[], rows: number[]): Uint8Array {
  const cells = rows.map(
    (string, i) => `<row r="${i + 1}"><c r="A${i + 1}" t="s"><v>${string}</v></c></row>`,
  );
  const relation = (type: string) =>
    `<Relationship Id="${type}" Type="${RELATION}/${type}" Target="${type}.xml"/>`;
  const parts = {
    'xl/workbook.xml': '<workbook><sheets><sheet name="Rows" r:id="worksheet"/></sheets></workbook>',
    'xl/_rels/workbook.xml.rels': `<Relationships>${relation('worksheet')}${relation('sharedStrings')}</Relationships>`,
    'xl/sharedStrings.xml': `<sst>${strings.map((text) => `<si><t>${text}</t></si>`).join('')}</sst>`,
    'xl/worksheet.xml': `<worksheet><sheetData>${cells.join('')}</sheetData></worksheet>`,
  };
  return zipSync(Object.fromEntries(Object.entries(parts).map(([name, xml]) => [name, strToU8(xml)])));
}

const ticketsOf = (length: number) => Array.from({ length }, (_, row) => `Ticket ${row}: the app crashes.`);

async function openServer({ start }: Bench, home: string) {
  const server = start(home, ['serve', '--port', '0']);
  const client = await connect({ url: await server.says(/http:\S+/) });
  /** Lists the runs every 50 ms while `work` goes on. */
  async function measure(name: string, work: () => Promise<unknown>) {
    let [longest, outcome]: [number, unknown] = [0, undefined];
    const began = performance.now();
    void work()
      .catch((error) => error.code)
      .then((value) => {
        outcome = value ?? 'done';
      });
    for (; outcome === undefined; await setTimeout(50)) {
      const asked = performance.now();
      await client.list();
      longest = Math.max(longest, performance.now() - asked);
    }
    console.log(`${name}: ${outcome} in ${secondsSince(began)}; longest wait ${Math.round(longest)} ms`);
  }

  await client.list();
  return { client, measure, stop: () => server.child.kill() && server.ended };
}

export async function waitsForFiles(bench: Bench): Promise<void> {
  const tickets = ['text', ...ticketsOf(330_000)];
  const large = { file: bench.write('large.xlsx', workbook(tickets, [...tickets.keys()])) };
  const repeated = ['text', 'a line of it&#13;\n'.repeat(2150)];
  const swelling = { file: bench.write('swelling.xlsx', workbook(repeated, [0, ...Array(100_000).fill(1)])) };
  const { client, measure, stop } = await openServer(bench, 'files');
  try {
    await measure('Check a workbook of 330,000 rows', async () => (await client.checkData(large)).rows);
    await measure(
      'Check 100,000 rows that share one long text',
      async () => (await client.checkData(swelling)).rows,
    );
    await measure('Start, cancel and read a run on the 330,000 rows', async () => {
      const { runId } = await client.start({
        command: 'classify',
        data: large,
        labels: ['bug', 'billing'],
        ...MODEL,
      });
      await client.cancel(runId);
      return (await client.get(runId)).status;
    });
  } finally {
    await stop();
  }
}

export async function waitsForEach(bench: Bench): Promise<void> {
  const each: RunRequest = {
    command: 'script run',
    script: '(0)=EACH({(input)}, "Is this a bug? {(item)}")',
    inputs: { input: JSON.stringify(ticketsOf(10_000)) },
    concurrency: 256,
    ...MODEL,
  };

  const { client, measure, stop } = await openServer(bench, 'each');
  async function finish(request: RunRequest) {
    const { runId } = await client.start(request);
    while ((await client.status(runId)).status === 'running') await setTimeout(200);
    return (await client.status(runId)).status;
  }
  try {
    await measure('An EACH of 10,000 calls', () => finish(each));
    await measure('The same from stored replies', () => finish(each));
    await measure('Delete those two runs', async () => {
      for (const { runId } of (await client.list()).runs) await client.delete(runId);
    });
  } finally {
    await stop();
  }
}
