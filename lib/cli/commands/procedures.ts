import { extname } from 'node:path';
import { InputError } from '../../errors.ts';
import type { ProcedureSummary } from '../../features/serving/schemas.ts';
import { readTextFile } from '../../files/text.ts';
import { formatUsd } from '../../models/cost.ts';
import { readStepsObject } from '../../procedures/steps-file.ts';
import { paragraphs, table } from '../../text/layout.ts';
import { connected } from '../connection.ts';
import type { GlobalFlags, ModelFlags } from '../options.ts';
import type { Outcome } from '../outcome.ts';
import { say } from '../terminal.ts';

interface PublishFlags extends GlobalFlags, Pick<ModelFlags, 'student' | 'teacher' | 'price'> {
  confidence: boolean;
  unsure?: 'teacher' | 'blank';
  dailyBudget?: number;
}

const minute = (time: string) => time.slice(0, 16).replace('T', ' ');
const modelsOf = ({ student, teacher }: Pick<ProcedureSummary, 'student' | 'teacher'>) =>
  teacher ? `${student} and ${teacher}` : student;

const sentence = (procedure: ProcedureSummary) =>
  `${procedure.name} answers with version ${procedure.version}, on ${modelsOf(procedure)}, for at most ${formatUsd(procedure.dailyBudget)} a day.`;

async function contentIn(path: string) {
  if (/^\.(json|ya?ml)$/i.test(extname(path))) return { steps: await readStepsObject(path) };
  const text = await readTextFile(path);
  return text.trimStart().startsWith('{') ? { steps: await readStepsObject(path) } : { script: text };
}

export async function publish(name: string, path: string, flags: PublishFlags): Promise<Outcome> {
  const { student, teacher, price: prices, unsure, dailyBudget } = flags;
  const settings = {
    student,
    teacher,
    prices,
    unsure,
    dailyBudget,
    confidence: flags.confidence ? undefined : false,
  };
  const content = await contentIn(path);
  return connected(flags, async (client) => {
    const procedure = await client.putProcedure(name, { ...content, ...settings });
    for (const warning of procedure.warnings) say(`warning: ${warning}`);
    const where = flags.remote?.replace(/\/+$/, '') ?? '';
    const hint = `POST {"input": "…"} to ${where}/v1/procedures/${name}/answers${where ? '' : ' of "thinksteps serve"'}`;
    return { json: procedure, text: `${sentence(procedure)}\n${hint}` };
  });
}

export const list = (flags: GlobalFlags): Promise<Outcome> =>
  connected(flags, async (client) => {
    const { procedures } = await client.listProcedures();
    const rows = procedures.map((one) => [
      one.name,
      one.kind,
      modelsOf(one),
      String(one.version),
      formatUsd(one.dailyBudget),
    ]);
    const none = 'There are no procedures. Add one with "thinksteps procedures publish NAME FILE".';
    const text = rows.length > 0 ? table([['name', 'kind', 'models', 'version', 'a day'], ...rows], 3) : none;
    return { json: { procedures }, text };
  });

export const show = (name: string, version: number | undefined, flags: GlobalFlags): Promise<Outcome> =>
  connected(flags, async (client) => {
    const procedure = await client.getProcedure(name, { version });
    if (version !== undefined)
      return { json: procedure, text: procedure.script ?? JSON.stringify(procedure.steps, null, 2) };
    const rows = procedure.versions.map((one) => [
      `${one.version === procedure.current ? '*' : ' '} ${one.version}`,
      minute(one.createdAt),
      one.kind,
      modelsOf(one),
    ]);
    const head = `${sentence(procedure)}\nIt has spent ${formatUsd(procedure.spentToday)} since midnight UTC.`;
    return {
      json: procedure,
      text: paragraphs(head, table([['version', 'published (UTC)', 'kind', 'models'], ...rows], 4)),
    };
  });

export const rollBack = (name: string, version: number | undefined, flags: GlobalFlags): Promise<Outcome> =>
  connected(flags, async (client) => {
    const wanted = version ?? (await client.getProcedure(name)).current - 1;
    if (wanted < 1)
      throw new InputError('version_not_found', `${name} answers with its first version already.`);
    const procedure = await client.rollBackProcedure(name, wanted);
    return { json: procedure, text: sentence(procedure) };
  });

export const remove = (name: string, flags: GlobalFlags): Promise<Outcome> =>
  connected(flags, async (client) => {
    await client.deleteProcedure(name);
    return {
      json: { deleted: name },
      text: `Deleted ${name}, with its versions and kept answers. Its runs stay.`,
    };
  });
