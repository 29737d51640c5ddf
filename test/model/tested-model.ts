import { DEFAULT_EMBEDDED_MODEL } from '../../lib/models/providers/embedded/catalog.ts';
import { size } from '../support/size.ts';

/** The default model takes minutes to convert and to run, so at the small size the demo's model stands in. */
export const MODEL = size({ small: 'smollm2-360m', full: DEFAULT_EMBEDDED_MODEL });
