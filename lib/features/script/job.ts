import type { Context } from '../../engine/context.ts';
import { graphWidth } from '../../engine/handler-shares.ts';
import type { Items } from '../../engine/items.ts';
import type { At, RowsJob } from '../../engine/jobs.ts';
import type { Failure } from '../../models/client/call-record.ts';

/** `script` has one row, and `script-rows` a file's. */
export interface ScriptJob extends RowsJob {
  kind: 'script' | 'script-rows';
  script: string;
  /** For a file: the inputs that were the same in every row, and the columns that were read as `input`. */
  constants?: Record<string, string>;
  textColumns?: string[];
}

/** A job that runs a script: its own, or else the one that a planner stored for each chunk. */
export interface GraphJob extends RowsJob {
  script?: string;
  /** `knot` allows only the paper's operations. */
  method?: string;
}
export const GRAPH_JOBS = ['solve', 'solve-rows', 'script', 'script-rows'];

export type ScriptEvent = { type: 'fault'; revision: number; message: string };
export type ScriptContext = Context<GraphJob, ScriptEvent>;

/** How many rows are solved at once, each by a graph of its own. */
export const QUERIES_AT_ONCE = 4;

/** The most handlers that one of a job's graphs uses at once. */
export const widthOf = (context: Context<RowsJob>): number =>
  graphWidth(context, context.job.kind === 'solve-rows' ? QUERIES_AT_ONCE : undefined);

/** The columns that the output adds to the file's. */
export const SCRIPT_COLUMNS = ['output', 'error', 'warning'];

/** The output cap of a step, in tokens. */
export const STEP_TOKENS = 2048;

/** One step's output for one row. Null where a step that it reads has none, or its branch is not taken. */
export type NodeOutput = string | Failure | null;

export interface StoredNode {
  /** One for each row of the chunk. */
  cells: NodeOutput[];
  startedAt: number;
  endedAt: number;
}

export interface Verdict {
  answer: string | null;
  /** With an answer, the script missed some items; without, this is why there is none. */
  fault?: Failure;
}

/** Names one run of a script: on a chunk of a job's rows, in one revision. */
export type ScriptAt = Pick<At, 'job' | 'chunk' | 'revision'>;

export function scriptItems({ item }: Items, { job, chunk, revision }: ScriptAt) {
  return {
    /** As a planner wrote it. */
    script: item<{ text: string; failure?: Failure }>('script', job, chunk, revision),
    verdict: item<Verdict>('verdict', job, chunk, revision),
    /** When an EACH began, which is before the Task that stores its node. */
    opened: (position: number) => item<number>('opened', job, chunk, revision, position),
    node: (position: number) => item<StoredNode>('node', job, chunk, revision, position),
  };
}
