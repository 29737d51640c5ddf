/** The part of the Amazon States Language that our machines use. The local runner refuses any other. */
import { z } from 'zod';
import type { Json } from '../../lib/json.ts';
import { faultsIn, isExpression } from './expressions.ts';

export const LAMBDA_INVOKE = 'arn:aws:states:::lambda:invoke';
export const START_EXECUTION = 'arn:aws:states:::states:startExecution.sync:2';

/** Of a machine, an execution or a Map's label. */
export const resourceName = z
  .string()
  .regex(
    /^[^\s\p{Cc}|<>{}[\]?*"#%\\^~`$&,;:/]{1,80}$/u,
    'a name has 1 to 80 characters; use A-Z a-z 0-9 _ -',
  );

export const count = z.int().min(0);
export const seconds = count.max(99_999_999);
export const timeout = seconds.min(1);
export const items = z.array(z.custom<Json>());

/** The `Arguments` of each resource. */
export const ARGUMENTS = {
  [LAMBDA_INVOKE]: z.strictObject({ FunctionName: z.string(), Payload: z.custom<Json>().optional() }),
  [START_EXECUTION]: z.strictObject({
    StateMachineArn: z.string(),
    Input: z.custom<Json>().optional(),
    Name: z.string().optional(),
  }),
};

type Extra = Parameters<typeof faultsIn>[1];

function withExpressions<T>(schema: z.ZodType<T>, extra?: Extra) {
  return schema.superRefine((field, context) => {
    for (const fault of faultsIn(field, extra)) context.addIssue(fault);
  });
}

function orExpression<T>(literal: z.ZodType<T>) {
  return withExpressions(z.union([literal, z.string().refine(isExpression, 'expected {% … %}')]));
}

const template = withExpressions(z.custom<Json>()).optional();
const text = withExpressions(z.string()).optional();
const Comment = z.string().optional();

const effects = (extra?: Extra) => ({
  Comment,
  Assign: withExpressions(z.record(z.string(), z.custom<Json>()), extra).optional(),
  Output: withExpressions(z.custom<Json>(), extra).optional(),
});

const ErrorEquals = z.array(z.string()).min(1);
const retrier = z.strictObject({
  Comment,
  ErrorEquals,
  IntervalSeconds: timeout.optional(),
  MaxAttempts: seconds.optional(),
  BackoffRate: z.number().min(1).optional(),
  MaxDelaySeconds: timeout.max(31_622_400).optional(),
  JitterStrategy: z.enum(['FULL', 'NONE']).optional(),
});
const catcher = z.strictObject({ ...effects('errorOutput'), ErrorEquals, Next: z.string() });

const flow = { ...effects(), Next: z.string().optional(), End: z.literal(true).optional() };
const fallible = {
  ...flow,
  ...effects('result'),
  Retry: z.array(retrier).optional(),
  Catch: z.array(catcher).optional(),
};

/** States are checked one at a time, so that an error can name its state. */
export const workflow = z.strictObject({
  Comment,
  StartAt: z.string(),
  States: z.record(z.string(), z.custom<object>()),
});
export const machine = workflow.extend({ QueryLanguage: z.enum(['JSONata', 'JSONPath']).optional() });
export const processor = workflow.extend({
  ProcessorConfig: z
    .discriminatedUnion('Mode', [
      z.strictObject({ Mode: z.literal('INLINE').optional() }),
      z.strictObject({ Mode: z.literal('DISTRIBUTED'), ExecutionType: z.literal('STANDARD') }),
    ])
    .optional(),
});

function stateOf<Type extends string, Fields extends z.ZodRawShape>(type: Type, fields: Fields) {
  const QueryLanguage = z.literal('JSONata').optional();
  return z.strictObject({ Type: z.literal(type), QueryLanguage, Comment, ...fields });
}

export const state = z.discriminatedUnion('Type', [
  stateOf('Pass', flow),
  stateOf('Wait', { ...flow, Seconds: orExpression(seconds) }),
  stateOf('Succeed', { Output: template }),
  stateOf('Fail', { Error: text, Cause: text }),
  stateOf('Choice', {
    ...effects(),
    Choices: z
      .array(z.strictObject({ ...effects(), Condition: orExpression(z.boolean()), Next: z.string() }))
      .min(1),
    Default: z.string().optional(),
  }),
  stateOf('Task', {
    ...fallible,
    Resource: z.enum([LAMBDA_INVOKE, START_EXECUTION]),
    Arguments: orExpression(z.record(z.string(), z.custom<Json>())),
    TimeoutSeconds: orExpression(timeout).optional(),
  }),
  stateOf('Parallel', { ...fallible, Arguments: template, Branches: z.array(z.custom<Workflow>()).min(1) }),
  stateOf('Map', {
    ...fallible,
    Items: orExpression(items).optional(),
    ItemSelector: template,
    MaxConcurrency: orExpression(count).optional(),
    Label: resourceName.max(40).optional(),
    ItemProcessor: z.custom<Workflow>(),
  }),
]);

export type State = z.infer<typeof state>;
export type StateOf<Type extends State['Type']> = Extract<State, { Type: Type }>;
export type Retrier = z.infer<typeof retrier>;

/** The states of a machine, of a Parallel's branch or of a Map's iteration. */
export interface Workflow {
  StartAt: string;
  States: Record<string, State>;
  ProcessorConfig?: z.infer<typeof processor>['ProcessorConfig'];
}

export interface Definition extends Workflow {
  Comment?: string;
  QueryLanguage: 'JSONata';
}
