import { messageOf, ThinkstepsError } from '../../errors.ts';
import { batchesOf } from '../../models/batches.ts';
import type { Endpoints } from '../../models/endpoints.ts';
import { RequestError } from '../../models/errors.ts';
import { type Backend, EMBEDDED } from '../../models/model.ts';
import type { EmbeddedModel } from '../../models/providers/embedded/engine.ts';

export type OnDownload = (model: string, doneBytes: number, totalBytes: number) => void;

/** A laptop's models: those behind its endpoints, and the embedded ones. Each kind loads when first asked. */
export function localBackend(endpoints: Endpoints, onDownload: OnDownload) {
  const embedded = new Map<string, Promise<EmbeddedModel>>();
  let hosted: Promise<Backend> | undefined;

  async function open(name: string): Promise<EmbeddedModel> {
    const { openEmbeddedModel } = await import('../../models/providers/embedded/engine.ts');
    try {
      return await openEmbeddedModel(name, { onProgress: (done, total) => onDownload(name, done, total) });
    } catch (error) {
      const code = error instanceof ThinkstepsError ? error.code : 'model_not_loaded';
      throw new RequestError(code, messageOf(error), { reach: 'run', charge: 'nothing' });
    }
  }

  function openHosted(): Promise<Backend> {
    hosted ??= import('../../models/providers/openai/openai.ts').then(({ openAiBackend }) =>
      openAiBackend(async (endpoint) => endpoints.keyFor(endpoint)),
    );
    return hosted;
  }

  const backend: Backend = async (model, request, warn) => {
    if (model.endpoint.baseUrl !== EMBEDDED) return (await openHosted())(model, request, warn);
    const opened = embedded.get(model.id) ?? open(model.id);
    embedded.set(model.id, opened);
    return (await opened).chat(request);
  };
  backend.batches = async (model) => batchesOf((await openHosted()).batches, model);
  const close = () => Promise.allSettled([...embedded.values()].map(async (model) => (await model).close()));
  return { backend, close };
}
