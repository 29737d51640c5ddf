import { z } from 'zod';
import type { Reviews } from '../features/review/reviews.ts';
import {
  CorrectionRequest,
  Review,
  ReviewQuery,
  ReviewRow,
  TeachAgainRequest,
} from '../features/review/schemas.ts';
import { type App, addRoute } from './route.ts';
import { QuoteReply, RowsQuery, RowsReply, StartHeaders } from './run-routes.ts';

export function addReviewRoutes(app: App, reviews: Reviews): void {
  addRoute(app, 'get', '/runs/{id}/review', {
    id: 'review',
    summary: 'The rows that need a person, least sure first',
    query: ReviewQuery,
    reply: Review,
    handle: ({ params, query }) => reviews.review(params.id, query),
  });
  addRoute(app, 'get', '/runs/{id}/review/{row}', {
    id: 'reviewRow',
    summary: "A row's text, answer and reasoning, with similar labelled rows",
    reply: ReviewRow,
    handle: ({ params }) => reviews.reviewRow(params.id, params.row),
  });
  addRoute(app, 'put', '/runs/{id}/corrections/{row}', {
    id: 'correct',
    summary: "Store a person's answer, which replaces the model's in the run's rows",
    body: CorrectionRequest,
    handle: ({ params, body }) => reviews.correct(params.id, params.row, body.label),
  });
  addRoute(app, 'delete', '/runs/{id}/corrections/{row}', {
    id: 'deleteCorrection',
    summary: "Take back a person's answer",
    handle: ({ params }) => reviews.deleteCorrection(params.id, params.row),
  });
  addRoute(app, 'get', '/runs/{id}/corrections', {
    id: 'corrections',
    summary: "The reviewed rows, with a person's answers as their labels",
    query: RowsQuery,
    reply: RowsReply,
    handle: ({ params, query }) => reviews.corrections(params.id, query),
  });
  addRoute(app, 'post', '/runs/{id}/teachings/estimate', {
    id: 'estimateTeachAgain',
    summary: 'The cost of teaching from the corrections',
    body: TeachAgainRequest,
    reply: QuoteReply,
    handle: ({ params, body }) => reviews.estimateTeachAgain(params.id, body),
  });
  addRoute(app, 'post', '/runs/{id}/teachings', {
    id: 'teachAgain',
    summary: "Teach from the corrections, starting from the run's procedure",
    headers: StartHeaders,
    body: TeachAgainRequest,
    status: 202,
    reply: z.object({ runId: z.string() }),
    handle: ({ params, body, headers }) =>
      reviews.teachAgain(params.id, body, { idempotencyKey: headers['idempotency-key'] }),
  });
}
