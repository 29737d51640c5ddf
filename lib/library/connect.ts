import { type Connected, connect as open } from '../client/index.ts';
import type { Procedures } from '../features/serving/procedures.ts';

/** The operations that programs can rely on. The console's and the CLI's own are left out. */
export type Client = Pick<
  Connected,
  | 'checkData'
  | 'estimate'
  | 'start'
  | 'list'
  | 'status'
  | 'get'
  | 'events'
  | 'rows'
  | 'nodes'
  | 'cancel'
  | 'resume'
  | 'delete'
  | 'putSchedule'
  | 'listSchedules'
  | 'getSchedule'
  | 'pinBaseline'
  | 'deleteSchedule'
  | keyof Procedures
  | 'close'
>;

/** Opens a deployment or a `thinksteps serve` by its `url`. Without one, runs are done in this process. */
export const connect = ({ url }: { url?: string } = {}): Promise<Client> => open({ url });
