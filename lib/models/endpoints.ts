import { InputError } from '../errors.ts';
import { type Config, EndpointSettings, invalidConfig } from './config.ts';
import type { Endpoint } from './model.ts';

const OPENAI = 'https://api.openai.com/v1';

export type Env = Record<string, string | undefined>;

/** The endpoints that a machine can use: `default`, from OpenAI's two variables, and those of its config. */
export class Endpoints {
  readonly #settings: Map<string, Config['endpoints'][string]>;
  readonly #env: Env;

  constructor(config: Config, env: Env) {
    this.#settings = new Map(Object.entries({ default: {}, ...config.endpoints }));
    this.#env = env;
  }

  /** False on a machine with no key and no URL, where the embedded model stands in. */
  get hasDefault(): boolean {
    const { baseUrl, apiKeyEnv } = this.#settings.get('default') ?? {};
    return Boolean(
      baseUrl || apiKeyEnv || this.#variable('OPENAI_BASE_URL') || this.#variable('OPENAI_API_KEY'),
    );
  }

  get(name: string): Endpoint {
    const settings = this.#settings.get(name);
    if (!settings) {
      const known = [...this.#settings.keys()].join(', ');
      throw new InputError(
        'unknown_endpoint',
        `There is no endpoint "${name}" in the config. It has: ${known}.`,
      );
    }
    const { apiKeyEnv: _, baseUrl: configured, ...limits } = settings;
    const baseUrl = name === 'default' ? (this.#urlVariable() ?? configured ?? OPENAI) : configured;
    if (!baseUrl) throw invalidConfig(`endpoints.${name} needs a baseUrl.`);
    return { name, baseUrl, ...limits };
  }

  /** Throws if the endpoint needs a key that is not there, or if its URL has changed since the run started. */
  keyFor({ name, baseUrl }: Endpoint): string | undefined {
    const now = this.get(name).baseUrl;
    if (now !== baseUrl) {
      const setting = name === 'default' ? 'OPENAI_BASE_URL' : `endpoints.${name}.baseUrl`;
      const message = `This run uses ${baseUrl}, but ${setting} now gives ${now}. Set it back, or start a new run.`;
      throw new InputError('endpoint_moved', message);
    }
    const named = this.#settings.get(name)?.apiKeyEnv;
    const variable = named ?? (name === 'default' ? 'OPENAI_API_KEY' : undefined);
    const key = variable && this.#variable(variable);
    if (!key && (named || baseUrl === OPENAI)) {
      const fix = variable ? `Set ${variable}` : `Set endpoints.${name}.apiKeyEnv`;
      throw new InputError(
        'missing_key',
        `${baseUrl} needs a key. ${fix}, or choose a model on another endpoint.`,
      );
    }
    if (key && !/^[!-~]+$/.test(key)) {
      throw new InputError(
        'missing_key',
        `${variable} holds a space or a character that no key has. Set it again.`,
      );
    }
    return key;
  }

  #variable(name: string): string | undefined {
    return this.#env[name]?.trim() || undefined;
  }

  #urlVariable(): string | undefined {
    const url = EndpointSettings.shape.baseUrl.safeParse(this.#variable('OPENAI_BASE_URL'));
    if (!url.success) throw invalidConfig(`OPENAI_BASE_URL: ${url.error.issues[0]?.message}.`);
    return url.data;
  }
}
