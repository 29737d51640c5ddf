/** The part of the Amazon States Language (JSONata form) that our definitions are written in. */

import type { Json } from '../lib/json.ts';

export type Expression = `{% ${string} %}`;

interface Flow {
  Comment?: string;
  Assign?: Record<string, Json>;
  Output?: Json;
  Next?: string;
  End?: true;
}

export interface Retrier {
  ErrorEquals: string[];
  IntervalSeconds?: number;
  MaxAttempts?: number;
  BackoffRate?: number;
  MaxDelaySeconds?: number;
  JitterStrategy?: 'FULL' | 'NONE';
}

export interface Catcher {
  ErrorEquals: string[];
  Assign?: Record<string, Json>;
  Output?: Json;
  Next: string;
}

interface Fallible extends Flow {
  Retry?: Retrier[];
  Catch?: Catcher[];
}

export interface TaskState extends Fallible {
  Type: 'Task';
  Resource: string;
  Arguments?: Json;
}

export interface MapState extends Fallible {
  Type: 'Map';
  Items?: Json[] | Expression;
  ItemSelector?: Json;
  MaxConcurrency?: number | Expression;
  Label?: string;
  ItemProcessor: Graph & {
    ProcessorConfig?: { Mode: 'INLINE' } | { Mode: 'DISTRIBUTED'; ExecutionType: 'STANDARD' };
  };
}

export interface ParallelState extends Fallible {
  Type: 'Parallel';
  Branches: Graph[];
}

export interface ChoiceState {
  Type: 'Choice';
  Comment?: string;
  Choices: { Condition: Expression; Assign?: Record<string, Json>; Output?: Json; Next: string }[];
  Default: string;
}

export type State =
  | TaskState
  | MapState
  | ParallelState
  | ChoiceState
  | (Flow & { Type: 'Pass' })
  | (Flow & { Type: 'Wait'; Seconds: number | Expression })
  | { Type: 'Succeed'; Comment?: string; Output?: Json }
  | { Type: 'Fail'; Comment?: string; Error?: string; Cause?: string };

export interface Graph {
  StartAt: string;
  States: Record<string, State>;
}

export interface Definition extends Graph {
  Comment?: string;
  QueryLanguage: 'JSONata';
}

/** Step Functions' quotas for Standard workflows. */
export const LIMITS = {
  payloadBytes: 256 * 1024,
  definitionBytes: 1024 * 1024,
  historyEvents: 25_000,
  inlineMapConcurrency: 40,
} as const;
