import { z } from 'zod';
import type { Procedures } from '../features/serving/procedures.ts';
import {
  AnswerReply,
  AnswerRequest,
  KeptAnswer,
  KeptQuery,
  ProcedureDetail,
  ProcedureSummary,
  PublishRequest,
} from '../features/serving/schemas.ts';
import { VersionNumber } from '../procedures/stored.ts';
import { type App, addRoute } from './route.ts';

const Summary = ProcedureSummary.meta({ id: 'Procedure' });

export function addAnswerRoute(app: App, procedures: Procedures): void {
  addRoute(app, 'post', '/procedures/{name}/answers', {
    id: 'answer',
    summary: 'Answer one input',
    body: AnswerRequest,
    reply: AnswerReply,
    followAt: ({ runId }) => runId && `/v1/runs/${runId}/result`,
    handle: ({ params, body }) => procedures.answer(params.name, body),
  });
}

export function addProcedureRoutes(app: App, procedures: Procedures): void {
  addRoute(app, 'get', '/procedures', {
    id: 'listProcedures',
    summary: 'Every stored procedure',
    reply: z.object({ procedures: z.array(Summary) }),
    handle: () => procedures.listProcedures(),
  });
  addRoute(app, 'put', '/procedures/{name}', {
    id: 'putProcedure',
    summary: 'Store a steps file or a script as a new version',
    body: PublishRequest,
    reply: z.object({ ...Summary.shape, warnings: z.array(z.string()) }),
    handle: ({ params, body }) => procedures.putProcedure(params.name, body),
  });
  addRoute(app, 'get', '/procedures/{name}', {
    id: 'getProcedure',
    summary: "A procedure's content, versions and spending",
    query: z.object({ version: z.coerce.number().int().min(1).max(999_999_999).optional() }),
    reply: ProcedureDetail,
    handle: ({ params, query }) => procedures.getProcedure(params.name, query),
  });
  addRoute(app, 'put', '/procedures/{name}/current', {
    id: 'rollBackProcedure',
    summary: 'Choose the version that answers',
    body: z.strictObject({ version: VersionNumber }),
    reply: Summary,
    handle: ({ params, body }) => procedures.rollBackProcedure(params.name, body.version),
  });
  addRoute(app, 'delete', '/procedures/{name}', {
    id: 'deleteProcedure',
    summary: 'Remove a procedure with its versions and kept answers',
    handle: ({ params }) => procedures.deleteProcedure(params.name),
  });
  addAnswerRoute(app, procedures);
  addRoute(app, 'get', '/procedures/{name}/answers', {
    id: 'keptAnswers',
    summary: 'The answers that were asked for with `store`, newest first',
    query: KeptQuery,
    reply: z.object({ answers: z.array(KeptAnswer), next: z.string().optional() }),
    handle: ({ params, query }) => procedures.keptAnswers(params.name, query),
  });
}
