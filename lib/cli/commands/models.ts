import { InputError, ThinkstepsError } from '../../errors.ts';
import { readSetup } from '../../hosts/local/open.ts';
import { checkModel, type Findings } from '../../models/client/check.ts';
import { formatUsd } from '../../models/cost.ts';
import type { Price, Role } from '../../models/model.ts';
import { FREE, parsePrice } from '../../models/prices.ts';
import type { Connection } from '../../models/provider.ts';
import { chooseModel } from '../../models/providers/choose.ts';
import { connectProviders, isInProcess } from '../../models/providers/index.ts';
import { mapPool } from '../../pool.ts';
import { paragraphs } from '../../text/layout.ts';
import type { ModelFlags } from '../options.ts';
import { EXIT, type Outcome } from '../outcome.ts';

type Setup = Awaited<ReturnType<typeof readSetup>>;

interface Check extends Partial<Findings> {
  role: Role;
  model?: string;
  baseUrl?: string;
  /** Null for an embedded model, which is not asked. */
  answers: boolean | null;
  /** Dollars per million tokens, if they are known. */
  price?: { input: number; output: number };
  warnings: string[];
  /** Each would stop a run. */
  errors: { code: string; message: string }[];
}

interface Wanted {
  role: Role;
  name: string | undefined;
}

/** The models that are named, or else the teacher, the student and every other model of the config. */
function modelsToCheck(names: string[], flags: ModelFlags, { config }: Setup): Wanted[] {
  const byName = (name: string): Wanted => ({
    name,
    role: /embed/i.test(`${name} ${config.models[name]?.id}`) ? 'embedder' : 'student',
  });
  const roles = ['teacher', 'student'] as const;
  const flagged = roles.flatMap((role) => (flags[role] === undefined ? [] : [{ role, name: flags[role] }]));
  if (flagged.length + names.length > 0) return [...flagged, ...names.map(byName)];
  const others = Object.keys(config.models).filter(
    (name) => name !== config.teacher && name !== config.student,
  );
  return [...roles.map((role) => ({ role, name: config[role] })), ...others.map(byName)];
}

async function checkOne(
  { role, name }: Wanted,
  prices: Map<string, Price>,
  setup: Setup,
  connection: Connection,
) {
  const check: Check = { role, model: name, answers: false, warnings: [], errors: [] };
  function note(error: unknown): void {
    if (!(error instanceof ThinkstepsError)) throw error;
    check.errors.push({ code: error.code, message: error.message });
  }
  try {
    const { model, warnings } = await chooseModel(role, { name, prices }, setup).catch((error) => {
      if (!name || error?.code !== 'unknown_price') throw error;
      // All but the cost can still be found out.
      note(error);
      return chooseModel(role, { name, prices: new Map([[name, FREE]]) }, setup);
    });
    const isPriced = check.errors.length === 0;
    check.model = model.alias ?? model.id;
    if (isInProcess(model)) return { ...check, answers: null };
    check.baseUrl = model.endpoint.baseUrl;
    if (isPriced) check.price = { input: model.price.input, output: model.price.output };
    check.warnings.push(...warnings);
    const found = await checkModel(connection, model, role, (message) => check.warnings.push(message));
    return { ...check, answers: true, ...found, ...(!isPriced && { usd: null }) };
  } catch (error) {
    note(error);
    return check;
  }
}

function checkView(check: Check): string {
  const { role, model = '', baseUrl, answers, thinks, price, usd, ms = 0 } = check;
  if (answers === null) return `${role} ${model}\n  It is embedded, so there is nothing to check.`;
  const facts = {
    Answers: answers ? `yes, in ${(ms / 1000).toFixed(1)} s` : 'no',
    ...(thinks !== undefined && {
      Thinks: thinks ? 'yes' : 'not on this question',
      'Log probabilities': check.logprobs ? 'yes' : 'no, so a confidence takes several calls a row',
      'Structured output': check.structuredOutput ? 'yes' : 'no, so answers are read from its text',
    }),
    ...(price && { Price: `${formatUsd(price.input)} in, ${formatUsd(price.output)} out, a million tokens` }),
    ...(typeof usd === 'number' && { 'This check cost': formatUsd(usd) }),
  };
  return [
    `${role} ${model}${baseUrl ? ` at ${baseUrl}` : ''}`,
    ...Object.entries(facts).map(([fact, value]) => `  ${fact.padEnd(19)}${value}`),
    ...check.warnings.map((warning) => `  warning: ${warning}`),
    ...check.errors.map(({ message }) => `  error: ${message}`),
  ].join('\n');
}

/** Sends one small request to each model, and says what it can do or what to change. Nothing is stored. */
export async function check(names: string[], flags: ModelFlags): Promise<Outcome> {
  if (flags.remote !== undefined)
    throw new InputError(
      'usage',
      "This checks the models of this machine. For a deployment's, use smoke --remote URL.",
    );
  const prices = new Map(flags.price?.map(parsePrice));
  const setup = await readSetup(process.env);
  const connection = connectProviders({ keyFor: async (endpoint) => setup.endpoints.keyFor(endpoint) });
  const wanted = modelsToCheck(names, flags, setup);
  const models = await mapPool(wanted, 4, (one) => checkOne(one, prices, setup, connection)).finally(
    connection.close,
  );
  const failed = models.some(({ errors }) => errors.length > 0);
  return {
    json: { models },
    text: paragraphs(...models.map(checkView)),
    exitCode: failed ? EXIT.failed : EXIT.done,
  };
}
