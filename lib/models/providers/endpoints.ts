import { InputError } from '../../errors.ts';
import { type Config, EndpointSettings, invalidConfig } from '../config.ts';
import type { Endpoint } from '../model.ts';
import type { Address, Variables } from '../provider.ts';
import { addressOf, providerOf } from './index.ts';

export type Env = Record<string, string | undefined>;

type Settings = Config['endpoints'][string];

/** An endpoint's provider: the one that it names, or else the one that it is named after, if it has no URL. */
export function providerNamed(name: string, { provider, baseUrl }: Settings): string {
  return provider ?? (!baseUrl && addressOf(name) ? name : 'openai');
}

/** The endpoints that a machine can use: `default`, those of its config, and each provider's usual one. */
export class Endpoints {
  readonly #settings: Map<string, Settings>;
  readonly #variable: Variables;
  /** Every call asks for its endpoint, and checking a URL is slow. */
  readonly #checkedUrls = new Map<string, string>();

  constructor(config: Pick<Config, 'endpoints'>, env: Env) {
    this.#settings = new Map(Object.entries({ default: {}, ...config.endpoints }));
    this.#variable = (name) => env[name]?.trim() || undefined;
  }

  /** False on a machine with no key and no URL, where the embedded model stands in. */
  get hasDefault(): boolean {
    const { provider = 'openai', baseUrl, apiKeyEnv } = this.#settings.get('default') ?? {};
    const variables = ['OPENAI_BASE_URL', 'OPENAI_API_KEY'];
    return Boolean(provider !== 'openai' || baseUrl || apiKeyEnv || variables.some(this.#variable));
  }

  /**
   * The endpoint and the id that a model's name stands for. Gateways have names such as `anthropic/claude…`
   * too, so while `default` is not OpenAI itself, it gets every name whose provider the config does not list.
   */
  route(name: string): { endpoint: string; id: string } {
    const [, provider = '', id = ''] = /^([a-z]+)\/(.+)$/.exec(name) ?? [];
    const whole = { endpoint: 'default', id: name };
    if (!addressOf(provider)) return whole;
    if (provider === 'openai') return this.#defaultIsOpenAi() ? { endpoint: 'default', id } : whole;
    const listed = [provider, ...this.#settings.keys()].find((key) => this.#providerAt(key) === provider);
    if (listed) return { endpoint: listed, id };
    return this.#defaultIsOpenAi() ? { endpoint: provider, id } : whole;
  }

  get(name: string): Endpoint {
    const { apiKeyEnv: _, baseUrl: configured, ...limits } = this.#settingsOf(name);
    const address = this.#addressAt(name);
    // The first release let OPENAI_BASE_URL beat the config. Elsewhere the config is the more exact.
    const overridden = this.#readsOpenAiVariables(name) && this.#variable('OPENAI_BASE_URL');
    const baseUrl = (!overridden && configured) || (address && this.#urlOf(address));
    if (!baseUrl) throw invalidConfig(`endpoints.${name} needs a baseUrl.`);
    return { name, baseUrl, ...limits, provider: this.#providerAt(name) ?? name };
  }

  /** Throws if the endpoint needs a key that is not there, or if its URL has changed since the run started. */
  keyFor({ name, baseUrl }: Endpoint): string | undefined {
    const [now, address, settings] = [this.get(name), this.#addressAt(name), this.#settingsOf(name)];
    // A provider's usual key is not for a URL that only the config gives.
    const usual = this.#readsOpenAiVariables(name) || !settings.baseUrl ? address : undefined;
    if (now.baseUrl !== baseUrl) {
      const setting = usual?.urlVariable ?? `endpoints.${name}.baseUrl`;
      const message = `This run uses ${baseUrl}, but ${setting} now gives ${now.baseUrl}. Set it back, or start a new run.`;
      throw new InputError('endpoint_moved', message);
    }
    const variables = settings.apiKeyEnv ? [settings.apiKeyEnv] : (usual?.keyVariables ?? []);
    const variable = variables.find(this.#variable) ?? variables[0];
    const key = variable && this.#variable(variable);
    if (!key && (settings.apiKeyEnv || providerOf(now).address?.needsKey(baseUrl))) {
      const fix = `Set ${variable ?? `endpoints.${name}.apiKeyEnv`}, or choose a model on another endpoint.`;
      throw new InputError('missing_key', `${baseUrl} needs a key. ${fix}`);
    }
    if (key && !/^[!-~]+$/.test(key)) {
      const message = `${variable} holds a space or a character that no key has. Set it again.`;
      throw new InputError('missing_key', message);
    }
    return key;
  }

  #settingsOf(name: string): Settings {
    const settings = this.#settings.get(name) ?? (addressOf(name) && {});
    if (settings) return settings;
    const known = [...this.#settings.keys()].join(', ');
    throw new InputError(
      'unknown_endpoint',
      `There is no endpoint "${name}" in the config. It has: ${known}.`,
    );
  }

  /** Of an endpoint that the config lists. */
  #providerAt(name: string): string | undefined {
    const settings = this.#settings.get(name);
    return settings && providerNamed(name, settings);
  }

  #readsOpenAiVariables(name: string): boolean {
    return name === 'default' && this.#providerAt(name) === 'openai';
  }

  /** OpenAI's variables belong to `default` alone. */
  #addressAt(name: string): Address | undefined {
    const provider = this.#providerAt(name) ?? name;
    if (provider === 'openai' && name !== 'default') return undefined;
    const { address, inProcess } = providerOf({ name, provider, baseUrl: '' });
    if (!inProcess) return address;
    throw invalidConfig(
      `The provider "${provider}" takes no endpoint. Remove endpoints.${name}, and just name its model.`,
    );
  }

  #urlOf(address: Address): string {
    const given = address.url(this.#variable);
    const known = this.#checkedUrls.get(given);
    if (known) return known;
    const { data, error } = EndpointSettings.shape.baseUrl.unwrap().safeParse(given);
    if (error) throw invalidConfig(`${address.urlVariable}: ${error.issues[0]?.message}.`);
    this.#checkedUrls.set(given, data);
    return data;
  }

  #defaultIsOpenAi(): boolean {
    if (!this.#readsOpenAiVariables('default')) return false;
    const url = this.#variable('OPENAI_BASE_URL') ?? this.#settings.get('default')?.baseUrl;
    return !url || /^https:\/\/(\w+\.)?api\.openai\.com\//.test(url);
  }
}
