// Fetches the embedded models into their cache, so that CI can do that while other suites run.
import { modelFile } from '../../lib/models/providers/embedded/cache.ts';
import { EMBEDDED_MODELS } from '../../lib/models/providers/embedded/catalog.ts';
import { MODEL } from './tested-model.ts';

for (const name of new Set(['smollm2-360m', MODEL])) console.log(await modelFile(EMBEDDED_MODELS[name]));
