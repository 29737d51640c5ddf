/** Folders of a bucket whose files are answered by a stored procedure. */
import { z } from 'zod';
import { Columns } from '../../engine/requests.ts';
import { Budget } from '../../models/config.ts';
import { isProcedureName } from '../../procedures/stored.ts';
import type { Content } from '../../write-whole.ts';

/** Neither holds the other, so a result is never taken for a new file. */
export const [INBOX, OUTBOX] = ['inbox/', 'outbox/'];

export const Inbox = z.strictObject({
  /** The name of a stored procedure, and of its folder. It may be published after the stack is deployed. */
  procedure: z.string().refine(isProcedureName, 'expected up to 64 letters, digits, hyphens and underscores'),
  /** The most that one file may cost, in dollars. Default: a run's usual budget. */
  budget: Budget.optional(),
  ...Columns.shape,
});
export type Inbox = z.infer<typeof Inbox>;

/** One upload of a file. To upload it again, even unchanged, makes another version. */
export interface Dropped {
  key: string;
  version: string | undefined;
  droppedAt: Date;
  bytes: number;
}

export interface Folders {
  /** Copies a file to this machine, and gives its path. */
  fetch(file: Dropped): Promise<string>;
  write(key: string, content: Content): Promise<void>;
}
