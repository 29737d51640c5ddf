import { forEachId } from '../../engine/delete-replies.ts';
import type { Host } from '../../engine/host.ts';
import type { ModelSetup } from '../../engine/prepare.ts';
import { checked } from '../../engine/requests.ts';
import { toUsd } from '../../models/cost.ts';
import {
  checkFormat,
  contentOf,
  findProcedure,
  isProcedureName,
  needProcedure,
  noProcedure,
  PROCEDURES,
  type ProcedureRecord,
  partitionFor,
  recordKey,
  VersionNumber,
} from '../../procedures/stored.ts';
import { update } from '../../store/update.ts';
import { answerer } from './answerer.ts';
import { keptAnswers } from './kept.ts';
import { publish, summaryOf, versionsOf } from './publish.ts';
import {
  type AnswerReply,
  AnswerRequest,
  type KeptAnswer,
  KeptQuery,
  type ProcedureDetail,
  type ProcedureSummary,
  PublishRequest,
} from './schemas.ts';
import { dateOf, forgetOldDays, spentOn } from './shares.ts';

const VERSIONS_SHOWN = 100;

/** All that can be done with stored procedures. */
export interface Procedures {
  /** Stores a new version, which answers from now on. Publishing the same again makes no other. */
  putProcedure(name: string, request: PublishRequest): Promise<ProcedureSummary & { warnings: string[] }>;
  listProcedures(): Promise<{ procedures: ProcedureSummary[] }>;
  /** By default, with the content of the version that answers. */
  getProcedure(name: string, query?: { version?: number }): Promise<ProcedureDetail>;
  /** Makes another version, earlier or later, the one that answers. */
  rollBackProcedure(name: string, version: number): Promise<ProcedureSummary>;
  /** Removes every version and kept answer. Runs that used it stay. */
  deleteProcedure(name: string): Promise<void>;
  /** Answers one input, within the procedure's daily budget. */
  answer(name: string, request: AnswerRequest): Promise<AnswerReply>;
  /** The answers that were asked for with `store`, newest first. */
  keptAnswers(name: string, page?: KeptQuery): Promise<{ answers: KeptAnswer[]; next?: string }>;
}

export function procedureService(host: Host, setup: ModelSetup): Procedures {
  const { store } = host;
  const answer = answerer(host, setup);
  const today = (name: string) => ({ store, name, date: dateOf(Date.now()) });
  return {
    putProcedure: async (name, request) => publish(store, setup, name, checked(PublishRequest, request)),
    answer: async (name, request) => answer(name, checked(AnswerRequest, request)),

    async listProcedures() {
      const procedures: ProcedureSummary[] = [];
      for await (const { value } of store.list<ProcedureRecord>(PROCEDURES))
        procedures.push(summaryOf(checkFormat(value)));
      return { procedures };
    },
    async getProcedure(name, query = {}) {
      const { record, version } = await needProcedure(store, name, query.version);
      return {
        ...summaryOf({ ...record, current: version }),
        current: record.current.version,
        spentToday: toUsd(await spentOn(today(name))),
        versions: await versionsOf(store, name, VERSIONS_SHOWN),
        ...(await contentOf(store, name, version)),
      };
    },
    async rollBackProcedure(name, number) {
      const { version: current } = await needProcedure(store, name, checked(VersionNumber, number));
      const updatedAt = new Date().toISOString();
      const record = await update<ProcedureRecord>(
        store,
        recordKey(name),
        (old) => old && { ...old, current, updatedAt },
      );
      if (!record) throw noProcedure(name);
      return summaryOf(record);
    },
    // Today's spending stays, so that deleting a procedure and publishing it again does not refill its budget.
    async deleteProcedure(name) {
      if (!isProcedureName(name)) throw noProcedure(name);
      let found = (await findProcedure(store, name)) !== undefined;
      await store.delete(recordKey(name));
      const partition = partitionFor(name);
      // Versions go before their contents, and a deletion that was cut short is finished by the next.
      await forEachId(store.list(partition, { reverse: true }), (id) => {
        found = true;
        return store.delete({ partition, id });
      });
      if (!found) throw noProcedure(name);
      await forgetOldDays(today(name), Infinity);
      store.compact?.();
    },
    async keptAnswers(name, page = {}) {
      await needProcedure(store, name);
      return keptAnswers(store, name, checked(KeptQuery, page));
    },
  };
}
