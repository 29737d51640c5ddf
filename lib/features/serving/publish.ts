import { digest } from '../../digest.ts';
import { type ModelSetup, usualBudget } from '../../engine/prepare.ts';
import { InputError } from '../../errors.ts';
import { formatUsd } from '../../models/cost.ts';
import {
  type Content,
  checkFormat,
  checkProcedureName,
  contentKey,
  findProcedure,
  PROCEDURE_FORMAT,
  type ProcedureRecord,
  partitionFor,
  recordKey,
  VERSION_PREFIX,
  type Version,
  versionKey,
} from '../../procedures/stored.ts';
import type { Store } from '../../store/store.ts';
import { update } from '../../store/update.ts';
import { openContent } from './open.ts';
import type { ProcedureSummary, PublishRequest } from './schemas.ts';

export function summaryOf({ name, current, dailyBudget, updatedAt }: ProcedureRecord): ProcedureSummary {
  return { name, ...current, dailyBudget, updatedAt };
}

/** Newest first. */
export async function versionsOf(store: Store, name: string, most: number): Promise<Version[]> {
  const versions: Version[] = [];
  for await (const { value } of store.list<Version>(partitionFor(name), {
    prefix: VERSION_PREFIX,
    reverse: true,
  }))
    if (versions.push(value) === most) break;
  return versions;
}

/** Takes the next number, unless the newest version is this one already, as after a publish that was cut short. */
async function addVersion(store: Store, name: string, draft: Omit<Version, 'version'>): Promise<Version> {
  for (;;) {
    const [newest] = await versionsOf(store, name, 1);
    if (newest?.digest === draft.digest) return newest;
    const next = { version: (newest?.version ?? 0) + 1, ...draft };
    if (await store.swap(versionKey(name, next.version), undefined, next)) return next;
  }
}

/** Makes this the version that answers. It is safe to repeat: the same content makes no new version. */
export async function publish(store: Store, setup: ModelSetup, name: string, request: PublishRequest) {
  checkProcedureName(name);
  const { dailyBudget, ...given } = request;
  if (setup.ceilings && (dailyBudget ?? 0) > setup.ceilings.day) {
    const message = `This deployment spends at most ${formatUsd(setup.ceilings.day)} a day. Ask for less, or raise its maxDayUsd.`;
    throw new InputError('budget_over_ceiling', message);
  }
  const { kind, names, warnings } = await openContent(setup, given);
  const content: Content = { ...given, ...names };
  const { steps, script, prices, confidence, unsure } = content;
  const hash = digest([steps, script, names, prices, confidence, unsure]);
  const now = new Date().toISOString();

  let current = (await findProcedure(store, name))?.current;
  if (current?.digest !== hash) {
    store.checkRoom?.(Buffer.byteLength(JSON.stringify(content)));
    await store.put(contentKey(name, hash), content);
    current = await addVersion(store, name, { kind, digest: hash, ...names, createdAt: now });
  }
  const recordAfter = (old?: ProcedureRecord): ProcedureRecord => ({
    format: PROCEDURE_FORMAT,
    name,
    current,
    dailyBudget: dailyBudget ?? (old ? checkFormat(old).dailyBudget : usualBudget(setup)),
    updatedAt: now,
  });
  const record = (await update(store, recordKey(name), recordAfter)) ?? recordAfter();
  return { ...summaryOf(record), warnings };
}
