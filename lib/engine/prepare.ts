import { InputError } from '../errors.ts';
import type { Config } from '../models/config.ts';
import type { Role } from '../models/model.ts';
import { parsePrice } from '../models/prices.ts';
import { chooseModel } from '../models/providers/choose.ts';
import type { Endpoints } from '../models/providers/endpoints.ts';
import { isInProcess } from '../models/providers/index.ts';
import { type Ceilings, checkBudget } from './ceilings.ts';
import type { Host } from './host.ts';
import type { RequestSettings } from './requests.ts';
import type { Run } from './run.ts';
import type { PathOf, Plan } from './run-kind.ts';
import type { RunSettings } from './start.ts';

const DEFAULTS = { budget: 5, concurrency: 16 };

/** What this machine or a deployment lets requests choose among. */
export interface Setup {
  config: Config;
  endpoints: Endpoints;
  pathOf: PathOf;
  /** Where files are uploads, cuts their paths in a message down to their names. */
  withoutPaths?(text: string): string;
  /** Only a deployment has them. */
  ceilings?: Ceilings;
}

/** For work that reads no file. */
export type ModelSetup = Omit<Setup, 'pathOf'>;

/** For `.catch`: rewrites an input's error to name each upload without the folder that it is kept in. */
export function namingUploads({ withoutPaths }: Setup) {
  return (error: unknown): never => {
    if (!withoutPaths || !(error instanceof InputError)) throw error;
    throw new InputError(error.code, withoutPaths(error.message));
  };
}

const PRICE_FIX = 'Give it in the "models" setting of the deployment.';

/** A request to a deployment cannot set prices, since a false price would get round the ceilings. */
async function chooseDeployed(...[role, wanted, setup]: Parameters<typeof chooseModel>) {
  if (wanted.prices.size > 0)
    throw new InputError('price_not_allowed', `A request to a deployment cannot set a price. ${PRICE_FIX}`);
  const chosen = await chooseModel(role, wanted, setup).catch((error) => {
    if (!(error instanceof InputError && error.code === 'unknown_price')) throw error;
    throw new InputError(error.code, error.message.replace(/Give it in dollars.*$/s, PRICE_FIX));
  });
  if (!isInProcess(chosen.model)) return chosen;
  const message = `${chosen.model.id} is an embedded model, which runs only locally. Choose one that the deployment serves.`;
  throw new InputError('embedded_model', message);
}

/** Throws if a model's endpoint lacks its key, so that no run starts only to fail. */
export function checkKeys({ endpoints }: ModelSetup, models: Run['models']): void {
  for (const model of Object.values(models))
    if (model && !isInProcess(model)) endpoints.keyFor(model.endpoint);
}

/** Settles the models that a plan names by `keys`. */
export async function chooseModels(setup: ModelSetup, keys: string[], request: RequestSettings) {
  const prices = new Map(request.prices?.map(parsePrice));
  const models: Run['models'] = {};
  const warnings: string[] = [];
  for (const key of keys) {
    const [role, ...name] = key.split(':') as [Role, ...string[]];
    const wanted = name.join(':') || (role === 'embedder' ? undefined : request[role]);
    const choose = setup.ceilings ? chooseDeployed : chooseModel;
    const chosen = await choose(role, { name: wanted, prices, flex: request.flex }, setup);
    models[key] = chosen.model;
    warnings.push(...chosen.warnings);
  }
  return { models, warnings };
}

/** In dollars: the budget of a request that gives none. */
export const usualBudget = ({ config, ceilings }: ModelSetup): number =>
  Math.min(config.budget ?? DEFAULTS.budget, ceilings?.run ?? Infinity, ceilings?.day ?? Infinity);

/** Turns a request into a plan and its settings. Every refusal that can come before money is spent comes here. */
export async function prepare(
  { store, kindOf }: Host,
  setup: Setup,
  given: RequestSettings & { command: string },
): Promise<{ plan: Plan; settings: RunSettings }> {
  const { config, ceilings, pathOf } = setup;
  if (ceilings) checkBudget(ceilings, given.budget ?? 0);
  // A price that cannot be read is refused before a large file is.
  given.prices?.forEach(parsePrice);
  const kind = kindOf(given.command);
  const request = ((await kind.complete?.(given, store)) ?? given) as RequestSettings;
  const plan = await kind.plan(request, { pathOf, store }).catch(namingUploads(setup));
  const budget = request.budget ?? plan.budget ?? usualBudget(setup);
  if (ceilings) checkBudget(ceilings, budget);

  const { models, warnings: ofModels } = await chooseModels(setup, plan.models, request);
  const ofPlan = plan.warnings.map((warning) => setup.withoutPaths?.(warning) ?? warning);
  const warnings = new Set([...ofPlan, ...ofModels]);
  for (const warning of plan.fit?.(models, budget) ?? []) warnings.add(warning);
  // An embedded model takes one call at a time. Queueing more would only make Ctrl-C wait for them.
  const inProcess = Object.values(models).every((model) => model && isInProcess(model));
  const settings = {
    models,
    prices: request.prices?.length ? request.prices : undefined,
    budget,
    concurrency: request.concurrency ?? config.concurrency ?? (inProcess ? 1 : DEFAULTS.concurrency),
    cache: !plan.afresh && (request.cache ?? true),
  };
  return { plan: { ...plan, warnings: [...warnings] }, settings };
}
