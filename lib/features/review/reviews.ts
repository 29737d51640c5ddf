import { sort } from 'd3-array';
import { shapeOf } from '../../answers/index.ts';
import type { Shape } from '../../answers/shape.ts';
import type { Quote } from '../../engine/estimate.ts';
import { type RowsPage, rowsPage } from '../../engine/export.ts';
import type { Items } from '../../engine/items.ts';
import { checked } from '../../engine/requests.ts';
import { findRun } from '../../engine/run.ts';
import { openRun } from '../../engine/run-kind.ts';
import type { Json } from '../../json.ts';
import { excerpt } from '../../procedures/prompt.ts';
import type { Store } from '../../store/store.ts';
import type { RunRequest } from '../index.ts';
import { correctionsOf, noRow, placeOf, readAnswer } from './corrections.ts';
import { queueOf } from './queue.ts';
import { type Review, type ReviewQuery, type ReviewRow, TeachAgainRequest } from './schemas.ts';
import { COMPARED, similarRows } from './similar.ts';
import { sourceOf, textOf } from './sources.ts';
import { correctionsTable } from './tables.ts';
import { oldProcedure, teachingFrom } from './teach-again.ts';

type StartOptions = { idempotencyKey?: string };

/** A person's review of a classify, pick or teach run. */
export interface Reviews {
  review(runId: string, query?: ReviewQuery): Promise<Review>;
  reviewRow(runId: string, row: string): Promise<ReviewRow>;
  /** Stores a person's answer, which may be the model's own. */
  correct(runId: string, row: string, label: Json): Promise<void>;
  deleteCorrection(runId: string, row: string): Promise<void>;
  corrections(runId: string, page?: { after?: string; limit?: number }): Promise<RowsPage>;
  estimateTeachAgain(runId: string, request?: TeachAgainRequest): Promise<Quote>;
  /** Starts a teaching from the corrections, and gives its id. */
  teachAgain(runId: string, request?: TeachAgainRequest, options?: StartOptions): Promise<{ runId: string }>;
}

interface Runs {
  estimate(request: RunRequest): Promise<Quote>;
  start(request: RunRequest, options?: StartOptions): Promise<{ runId: string }>;
}

const MOST_CHARACTERS = 50_000;
const cut = (text: string) => (text.length > MOST_CHARACTERS ? `${text.slice(0, MOST_CHARACTERS)}…` : text);

const lastTeaching = (items: Items) => items.item<{ format: 1; runId: string }>('taught-again');

function formOf({ choices, inFile }: Shape, labels: string[]): Pick<Review, 'form' | 'options'> {
  if (inFile?.fields) return { form: 'fields', options: inFile.fields };
  return { form: choices ? 'one' : 'many', options: labels };
}

export function reviewService(store: Store, runs: Runs): Reviews {
  async function open(runId: string) {
    const run = await openRun(store, runId);
    const source = await sourceOf(run);
    return { run, source, shape: shapeOf(source.task), corrections: correctionsOf(run) };
  }
  async function openRow(runId: string, row: string) {
    const opened = await open(runId);
    const { source } = opened;
    const { chunk, index } = placeOf(row);
    const result = chunk < source.chunks && (await source.results(chunk))[index];
    if (!result) throw noRow(row);
    return { ...opened, result, text: textOf((await source.rows(chunk))[index]) };
  }
  async function teaching(runId: string, request: TeachAgainRequest = {}) {
    const { run, source } = await open(runId);
    return { run, request: await teachingFrom(run, source, checked(TeachAgainRequest, request)) };
  }

  return {
    async review(runId, { rows } = {}) {
      const { run, source, shape, corrections } = await open(runId);
      const { task, labels, descriptions } = source.task;
      const reviewed = sort(await corrections.list(), ({ at }) => at).map(({ row }) => row);
      const { steps = '', examples } = oldProcedure(source) ?? {};
      const taught = await lastTeaching(run.items).get();
      return {
        command: run.run.command,
        running: run.run.status === 'running',
        task,
        ...formOf(shape, labels),
        descriptions,
        ...(await queueOf(source, new Set(reviewed), { all: rows === 'all' })),
        reviewed,
        procedure: { steps, examples: examples?.rows.length ?? 0 },
        teaching: taught && (await findRun(store, taught.runId))?.runId,
      };
    },
    async reviewRow(runId, id) {
      const { source, shape, corrections, result, text } = await openRow(runId, id);
      const { output, guess, label, confidence, reasoning, failure, answeredBy } = result;
      const asJson = (answer: string | null | undefined) => (answer ? shape.toJson(answer) : undefined);
      const others = (await corrections.list({ limit: COMPARED.corrections })).filter(
        ({ row }) => row !== id,
      );
      const similar = similarRows(text, source.taught.examples?.rows ?? (await source.labelled()), others);
      return {
        id,
        text: cut(text),
        doubt: source.doubtOf(result),
        answer: asJson(output ?? guess) ?? null,
        answeredBy: answeredBy === 'teacher' ? 'teacher' : 'student',
        confidence,
        label: asJson(label),
        reasoning: reasoning && cut(reasoning),
        error: failure?.message,
        similar: similar.map((row) => ({ ...row, label: shape.toJson(row.label) })),
        correction: asJson((await corrections.get(id))?.label),
      };
    },
    async correct(runId, row, given) {
      const { shape, corrections, text } = await openRow(runId, row);
      await corrections.put({ row, label: readAnswer(shape, given), text: excerpt(text) });
    },
    deleteCorrection: async (runId, row) => (await openRow(runId, row)).corrections.delete(row),
    async corrections(runId, page) {
      const { source, corrections } = await open(runId);
      return rowsPage(correctionsTable(source, await corrections.list()), page);
    },
    estimateTeachAgain: async (runId, given) => runs.estimate((await teaching(runId, given)).request),
    async teachAgain(runId, given, options) {
      const { run, request } = await teaching(runId, given);
      const started = { runId: (await runs.start(request, options)).runId };
      await lastTeaching(run.items).put({ format: 1, ...started });
      return started;
    },
  };
}
