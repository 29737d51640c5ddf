import { InputError } from '../errors.ts';
import type { Config } from '../models/config.ts';
import type { Endpoints } from '../models/endpoints.ts';
import type { Role } from '../models/model.ts';
import { parsePrice } from '../models/prices.ts';
import { chooseModel } from '../models/providers/choose.ts';
import { isInProcess } from '../models/providers/index.ts';
import type { Store } from '../store/store.ts';
import { type Ceilings, checkBudget } from './ceilings.ts';
import { checked, RunRequest } from './requests.ts';
import { getRun, type Run } from './run.ts';
import { orderFor, type PathOf } from './run-kind.ts';
import type { Plan, RunSettings } from './start.ts';

const DEFAULTS = { budget: 5, concurrency: 16 };

/** What a laptop or a deployment lets requests choose among. */
export interface Setup {
  config: Config;
  endpoints: Endpoints;
  pathOf: PathOf;
  /** Where files are uploads, cuts their paths in a message down to their names. */
  withoutPaths?(text: string): string;
  /** Only a deployment has them. */
  ceilings?: Ceilings;
}

/** Tells an input's fault without the folder that its upload is kept in. */
export function namingUploads({ withoutPaths }: Setup) {
  return (error: unknown): never => {
    if (!withoutPaths || !(error instanceof InputError)) throw error;
    throw new InputError(error.code, withoutPaths(error.message));
  };
}

const PRICE_FIX = 'Give it in the "models" setting of the deployment.';

/** On a deployment a price is what makes the ceilings hold, so a request has no say in it. */
async function chooseDeployed(...[role, wanted, setup]: Parameters<typeof chooseModel>) {
  if (wanted.prices.size > 0)
    throw new InputError('price_not_allowed', `A request to a deployment cannot set a price. ${PRICE_FIX}`);
  const chosen = await chooseModel(role, wanted, setup).catch((error) => {
    if (!(error instanceof InputError && error.code === 'unknown_price')) throw error;
    throw new InputError(error.code, error.message.replace(/Give it in dollars.*$/s, PRICE_FIX));
  });
  if (!isInProcess(chosen.model)) return chosen;
  const message = `${chosen.model.id} is an embedded model, which runs only on a laptop. Choose one that the deployment serves.`;
  throw new InputError('embedded_model', message);
}

export async function checkBaseline(store: Store, runId: string): Promise<void> {
  const { command, status } = await getRun(store, runId);
  if (command === 'experiment' && status === 'succeeded') return;
  throw new InputError(
    'invalid_baseline',
    `A baseline must be an experiment that succeeded; run ${runId} (${command}) is ${status}.`,
  );
}

/** Throws if a model's endpoint lacks its key, so that no run starts only to fail. */
export function checkKeys({ endpoints }: Setup, models: Run['models']): void {
  for (const model of Object.values(models))
    if (model && !isInProcess(model)) endpoints.keyFor(model.endpoint);
}

/** Turns a request into an order and its terms. Every refusal that can come before money is spent comes here. */
export async function prepare(
  store: Store,
  setup: Setup,
  given: RunRequest,
): Promise<{ order: Plan; terms: RunSettings }> {
  const request = checked(RunRequest, given);
  const experiment = request.command === 'experiment' ? request.experiment : undefined;
  const baseline = experiment?.gate?.baseline;
  if (baseline !== undefined) await checkBaseline(store, baseline);
  const { config, ceilings } = setup;
  const usual = Math.min(
    config.budget ?? DEFAULTS.budget,
    ceilings?.run ?? Infinity,
    ceilings?.day ?? Infinity,
  );
  const budget = request.budget ?? experiment?.budget ?? usual;
  if (ceilings) checkBudget(ceilings, budget);
  const prices = new Map(request.prices?.map(parsePrice));
  const order = await orderFor(request, setup.pathOf).catch(namingUploads(setup));

  const models: Run['models'] = {};
  const warnings = new Set(order.warnings.map((warning) => setup.withoutPaths?.(warning) ?? warning));
  for (const key of order.cast) {
    const [role, ...name] = key.split(':') as [Role, ...string[]];
    const wanted = name.join(':') || (role === 'embedder' ? undefined : request[role]);
    const chosen = await (ceilings ? chooseDeployed : chooseModel)(role, { name: wanted, prices }, setup);
    models[key] = chosen.model;
    for (const warning of chosen.warnings) warnings.add(warning);
  }
  // An embedded model takes one call at a time. Queueing more would only make Ctrl-C wait for them.
  const inProcess = Object.values(models).every((model) => model && isInProcess(model));
  const terms = {
    models,
    budget,
    concurrency: request.concurrency ?? config.concurrency ?? (inProcess ? 1 : DEFAULTS.concurrency),
    // Stored replies would hide the very drift that a gate looks for.
    cache: !(experiment?.gate || experiment?.schedule) && (request.cache ?? true),
  };
  return { order: { ...order, warnings: [...warnings] }, terms };
}
