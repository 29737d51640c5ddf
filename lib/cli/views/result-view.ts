import type { RunReport } from '../../client/read.ts';
import type { Result } from '../../features/index.ts';

export type ReportOf<R extends Result> = RunReport & { result: R };

/** How the CLI shows and saves one kind of result. `views/index.ts` lists them. */
export interface ResultView<R extends Result = Result> {
  text(report: ReportOf<R>): string;
  /** Said last, of a run that has not failed. `resume` is the command that resumes it. */
  warning?(report: ReportOf<R>, resume: string): string | undefined;
  /** For a run that failed: what to add to `resume`, or false if resuming would only fail the same way. */
  retry?(report: ReportOf<R>): string | false;
  /** Whether a run that succeeded should still exit with the gate's status. */
  gateFailed?(result: R): boolean;
  /** Whether `runs show` lists the script's nodes. */
  showsNodes?: boolean;

  /** Set if `--out` writes the run's rows, and not its `resultText`. It says whether there are any yet. */
  hasRows?(result: R): boolean;
  /** The endings that `--out` may have. Default: any. */
  extensions?: string[];
  /** The share of the result that failed or was not reached. Default: 0 if the run succeeded, and otherwise 1. */
  missing?(report: ReportOf<R>): number;
  /** Whether `--out` must be a new file. */
  keepsFile?: boolean;
}
