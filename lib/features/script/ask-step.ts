/** Puts one prompt of a step to its model, and reads the reply as the type that the step asks for. */
import { doubts } from '../../answers/hedges.ts';
import { shapeOf } from '../../answers/index.ts';
import type { Shape } from '../../answers/shape.ts';
import { modelFor } from '../../engine/estimate.ts';
import type { Run } from '../../engine/run.ts';
import type { Json } from '../../json.ts';
import type { AnswerType } from '../../lwt/answer-type.ts';
import { excerpt } from '../../lwt/errors.ts';
import { promptsOf, typeOf } from '../../lwt/evaluate.ts';
import { roleOf } from '../../lwt/options.ts';
import { readStated } from '../../lwt/problems/statement.ts';
import { readVerdict } from '../../lwt/sameness.ts';
import type { Step } from '../../lwt/script.ts';
import { printFields, printItems, readFields } from '../../lwt/structures.ts';
import type { Scope } from '../../lwt/values.ts';
import type { Ask } from '../../models/chat.ts';
import { CallError } from '../../models/errors.ts';
import { nameInConfig, type Role } from '../../models/model.ts';
import { askFor } from '../../procedures/answer.ts';
import { STEP_TOKENS } from './job.ts';

/** How an answer of one type is asked for, and turned into a step's output. */
interface Asking {
  shape: Shape;
  /** Follows the prompt. */
  instruction: string;
  toOutput(answer: string): string;
}

export interface StepCall {
  role: Role;
  prompt: string;
  /** Absent if any reply will do. */
  asking?: Asking;
}

const SCALARS = {
  text: { type: 'string' },
  number: { type: 'number' },
  date: { type: 'string', format: 'date' },
  'yes/no': { type: 'boolean' },
};

function schemaOf(type: AnswerType): Record<string, Json> {
  if ('scalar' in type) return SCALARS[type.scalar];
  if ('classes' in type) return { type: 'string', enum: type.classes };
  if ('list' in type) return { type: 'array', items: schemaOf(type.list) };
  const properties = Object.fromEntries(type.fields.map(([name, inner]) => [name, schemaOf(inner)]));
  return { type: 'object', properties, required: Object.keys(properties) };
}

function textOf(value: Json): string {
  if (typeof value === 'boolean') return value ? 'yes' : 'no';
  // Never with an exponent, which no exact step reads.
  if (typeof value === 'number')
    return value.toLocaleString('en-US', { useGrouping: false, maximumFractionDigits: 20 });
  if (Array.isArray(value)) return printItems(value.map(textOf));
  if (value === null || typeof value === 'string') return value ?? '';
  return printFields(Object.entries(value).map(([name, inner]) => [name, textOf(inner)]));
}

/** The two classes, read as an exact step reads a verdict: "Yes, it does." is one, and "I have no idea" is not. */
function yesOrNo(): Shape {
  const shape = shapeOf({ labels: ['yes', 'no'] });
  return {
    ...shape,
    readReply(reply) {
      const verdict = readStated(readFields(reply)?.get('answer') ?? reply, (text) =>
        doubts(text) ? undefined : readVerdict(text),
      );
      return verdict === undefined ? null : textOf(verdict);
    },
  };
}

export function askingFor(type: AnswerType | undefined): Asking | undefined {
  const scalar = type && 'scalar' in type ? type.scalar : undefined;
  if (!type || scalar === 'text') return undefined;
  const asking = (shape: Shape, toOutput: Asking['toOutput']) => ({
    shape,
    instruction: `${shape.prompt.options}\nReply with ${shape.prompt.format}`,
    toOutput,
  });
  if ('classes' in type) return asking(shapeOf({ labels: type.classes }), String);
  if (scalar === 'yes/no') return { ...asking(yesOrNo(), String), instruction: 'Answer yes or no.' };

  // A number, a date or a list is asked for as an object of one field, which a bare reply also satisfies.
  const only = 'fields' in type ? undefined : (scalar ?? 'items');
  const schema = schemaOf(only ? { fields: [[only, type]] } : type);
  return asking(shapeOf({ labels: [], schema }), (answer) => {
    const object = JSON.parse(answer);
    return textOf(only ? object[only] : object);
  });
}

export function callsOf(step: Step, scope: Scope): StepCall[] {
  const prompts = promptsOf(step, scope);
  const asking = prompts.length > 0 ? askingFor(typeOf(step, scope)) : undefined;
  return prompts.map((prompt) => ({ role: roleOf(step), prompt, asking }));
}

/** Throws `CallError` if there is no reply, or none that can be used. */
export async function askStep(
  { role, prompt, asking }: StepCall,
  ask: Ask,
  models: Run['models'],
): Promise<string> {
  const content = asking ? `${prompt}\n\n${asking.instruction}` : prompt;
  const question = { messages: [{ role: 'user' as const, content }], replyTokens: STEP_TOKENS };
  const { prediction = null, reply } = asking
    ? await askFor(asking.shape, question, (_, asked) => ask(role, asked))
    : { reply: await ask(role, question) };

  if (reply.cutOff) {
    const fix = `Make the step smaller, or raise models.${nameInConfig(modelFor(models, role))}.maxOutputTokens in thinksteps.config.yaml.`;
    throw new CallError('cut_off', `the reply was cut off at the output cap. ${fix}`, false);
  }
  if (!asking) return reply.text;
  if (prediction !== null) return asking.toOutput(prediction);
  const problem = `the model was asked twice, and its reply is not what the step asks for: ${excerpt(reply.text)}.`;
  throw new CallError('unreadable_reply', `${problem} Ask a simpler question, or for a simpler type.`, false);
}
