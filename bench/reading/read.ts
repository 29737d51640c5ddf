// Checks a file and then reads each example, as a run does, and prints what that took.
import { messageOf } from '../../lib/errors.ts';
import { openDataset } from '../../lib/files/dataset.ts';

async function read(path: string) {
  let rows = 0;
  for await (const { text, label } of (await openDataset(path)).examples()) {
    if (text.startsWith('Ticket') && label?.startsWith('class')) rows++;
  }
  return { rows };
}

const start = process.cpuUsage();
read(process.argv[2] ?? '')
  .catch((error) => ({ refusal: messageOf(error) }))
  .then((result) => {
    const { user, system } = process.cpuUsage(start);
    const mib = process.resourceUsage().maxRSS / 1024;
    console.log(JSON.stringify({ ...result, seconds: (user + system) / 1e6, mib }));
  });
