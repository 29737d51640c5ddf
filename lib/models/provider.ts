import type { Batches } from './batches.ts';
import type { ChatRequest, ChatResponse } from './chat.ts';
import type { Endpoint, Model, Price, Profile, Role } from './model.ts';

/** One way of serving models. Every command loads this part, so it leaves its SDK for `connect` to import. */
export interface Provider {
  /** What the model accepts in this role. */
  profile(id: string, role: Role, reasoningEffort?: string): Profile;
  /** The list price, if it is known. */
  price(id: string, role: Role, endpoint: Endpoint): Promise<Price | undefined>;
  connect(access: Access): Promise<Connection>;
  /** With this, `PROVIDER/MODEL` needs no config, and an endpoint that names the provider needs no `baseUrl`. */
  address?: Address;
  /** What a run uses when the `default` endpoint has this provider and no model is named. */
  defaultModels?: { teacher: string; student: string };
  /** Set if its connection gives `batches`, so that a dry run can tell. */
  batchApi?: true;
  /** Set if its models run in this process, and so need no key and no endpoint in the config. */
  inProcess?: { endpoint: Endpoint; models: string[]; mostOutputTokens: number };
}

/** Reads an environment variable. One that is blank counts as not set. */
export type Variables = (name: string) => string | undefined;

/** Where a provider usually is, and where its own tools look for a key. */
export interface Address {
  /** The base URL. Throws an `InputError` that says what to set, if it cannot tell. */
  url(variable: Variables): string;
  /** The variable that moves the URL, for messages. */
  urlVariable: string;
  /** The first that is set holds the key. There are none if the provider signs requests in another way. */
  keyVariables: string[];
  needsKey(baseUrl: string): boolean;
}

export interface Connection {
  /** Signs and sends one request, once. A failure is a `RequestError`. Reasoning may be left in the text. */
  send(model: Model, request: ChatRequest, warn: Warn, signal?: AbortSignal): Promise<ChatResponse>;
  batches?(model: Model): Promise<Batches>;
  close?(): Promise<unknown>;
}

/** What a provider needs from the host. */
export interface Access {
  /** Called for each request, because a run never stores a key. */
  keyFor(endpoint: Endpoint): Promise<string | undefined>;
  onDownload?: OnDownload;
}

export type OnDownload = (model: string, doneBytes: number, totalBytes: number) => void;
export type Warn = (message: string) => Promise<void>;
