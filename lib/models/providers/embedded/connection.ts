import { messageOf, ThinkstepsError } from '../../../errors.ts';
import { RequestError } from '../../errors.ts';
import type { Access, Connection } from '../../provider.ts';
import { type EmbeddedModel, openEmbeddedModel } from './engine.ts';

function asNotLoaded(error: unknown): never {
  const code = error instanceof ThinkstepsError ? error.code : 'model_not_loaded';
  throw new RequestError(code, messageOf(error), { reach: 'run', charge: 'nothing' });
}

/** Loads each model when it is first asked, and keeps it in memory until `close`. */
export function connect({ onDownload }: Access): Connection {
  const models = new Map<string, Promise<EmbeddedModel>>();
  return {
    async send({ id }, request, _warn, signal) {
      const onProgress = (done: number, total: number) => onDownload?.(id, done, total);
      const model = models.get(id) ?? openEmbeddedModel(id, { onProgress }).catch(asNotLoaded);
      models.set(id, model);
      return (await model).chat(request, signal);
    },
    close: () => Promise.allSettled([...models.values()].map(async (model) => (await model).close())),
  };
}
