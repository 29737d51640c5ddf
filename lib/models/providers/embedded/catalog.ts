/** A file of a Hugging Face repository, pinned to its content. */
export interface PinnedFile {
  name: string;
  bytes: number;
  sha256: string;
}

export interface EmbeddedModelSpec {
  repository: string;
  revision: string;
  files: { config: PinnedFile; tokenizer: PinnedFile; weights: readonly PinnedFile[] };
  /** It thinks before it answers, unless its prompt says not to. */
  thinks?: true;
  quantisation: 'Q8_0' | 'Q4_0';
  /** Prompt and reply together. */
  contextTokens: number;
  /** How many prompts stay evaluated for reuse. Each takes a whole context's memory. */
  sequences: number;
}

const tokenizer = {
  name: 'tokenizer.json',
  bytes: 2_104_556,
  sha256: '9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c',
};

export const EMBEDDED_MODELS = {
  'smollm2-135m': {
    repository: 'HuggingFaceTB/SmolLM2-135M-Instruct',
    revision: '12fd25f77366fa6b3b4b768ec3050bf629380bac',
    files: {
      config: {
        name: 'config.json',
        bytes: 861,
        sha256: '8eb740e8bbe4cff95ea7b4588d17a2432deb16e8075bc5828ff7ba9be94d982a',
      },
      tokenizer,
      weights: [
        {
          name: 'model.safetensors',
          bytes: 269_060_552,
          sha256: '5af571cbf074e6d21a03528d2330792e532ca608f24ac70a143f6b369968ab8c',
        },
      ],
    },
    quantisation: 'Q8_0',
    contextTokens: 4096,
    sequences: 4,
  },
  'smollm2-360m': {
    repository: 'HuggingFaceTB/SmolLM2-360M-Instruct',
    revision: 'a10cc1512eabd3dde888204e902eca88bddb4951',
    files: {
      config: {
        name: 'config.json',
        bytes: 846,
        sha256: '224f72354f10d617a359cc82ad15a3c96e866b9b2ffadb81997eeea9e88e22ee',
      },
      tokenizer,
      weights: [
        {
          name: 'model.safetensors',
          bytes: 723_674_912,
          sha256: 'e6bffe7435d7ddc10fd3b9a9efd429dafbacb1cb17015fb5562664e7532bf86e',
        },
      ],
    },
    quantisation: 'Q8_0',
    contextTokens: 4096,
    sequences: 4,
  },
  'smollm2-1.7b': {
    repository: 'HuggingFaceTB/SmolLM2-1.7B-Instruct',
    revision: '31b70e2e869a7173562077fd711b654946d38674',
    files: {
      config: {
        name: 'config.json',
        bytes: 908,
        sha256: '994f50b16abb4ae00880baefe03c10260b5bd608d2bf586f7056ca05a534feea',
      },
      tokenizer,
      weights: [
        {
          name: 'model.safetensors',
          bytes: 3_422_777_952,
          sha256: 'f55217be716b6a997b97b9d8d7eb6fad02e00858f5010ec24f64603c3a98a0e8',
        },
      ],
    },
    quantisation: 'Q4_0',
    contextTokens: 4096,
    sequences: 3,
  },
  'smollm3-3b': {
    repository: 'HuggingFaceTB/SmolLM3-3B',
    revision: 'fcdab600285a1a9288ed2b08a38e2499bb9cca79',
    files: {
      config: {
        name: 'config.json',
        bytes: 1915,
        sha256: 'c72b1031274ff4626e434d0019e88e95a767460135db9ee492eb80652b786af1',
      },
      tokenizer: {
        name: 'tokenizer.json',
        bytes: 17_208_819,
        sha256: '7b6a500b662a34eb3f0374db856ba4ad7de4c81040571d78dc0d357238930005',
      },
      weights: [
        {
          name: 'model-00001-of-00002.safetensors',
          bytes: 4_966_315_264,
          sha256: 'e5eed4113a925264c33e3cdf76cd9f547c06a207ef2270914a7274a2bf685ffd',
        },
        {
          name: 'model-00002-of-00002.safetensors',
          bytes: 1_183_919_744,
          sha256: '6c3ad90646457295723e4da5ee8afac47006e20407b122df5174693dd8d68a43',
        },
      ],
    },
    thinks: true,
    quantisation: 'Q4_0',
    contextTokens: 4096,
    sequences: 4,
  },
} as const satisfies Record<string, EmbeddedModelSpec>;

export type EmbeddedModelName = keyof typeof EMBEDDED_MODELS;

/** The 360M is about twice as fast, but gives most texts the same label and cannot adapt a script. */
export const DEFAULT_EMBEDDED_MODEL: EmbeddedModelName = 'smollm2-1.7b';

export function isEmbeddedModel(name: string): name is EmbeddedModelName {
  return Object.hasOwn(EMBEDDED_MODELS, name);
}
