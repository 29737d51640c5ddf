// Fetches the embedded models into their cache, so that CI can do that while other suites run.
import { modelFile } from '../../lib/models/providers/embedded/cache.ts';
import { EMBEDDED_MODELS } from '../../lib/models/providers/embedded/catalog.ts';

for (const name of ['smollm2-360m', 'smollm2-1.7b']) console.log(await modelFile(EMBEDDED_MODELS[name]));
