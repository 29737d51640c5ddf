import type { Role } from './model.ts';

export interface Message {
  role: 'system' | 'user' | 'assistant';
  content: string;
}

/** Cached tokens are part of `input`, and reasoning tokens are part of `output`. */
export interface Usage {
  input: number;
  cachedInput: number;
  cacheWrite: number;
  output: number;
  reasoning: number;
  /** How many of the calls were billed at the flex tier. For one call that is 1, or it is absent. */
  flexCalls?: number;
}

/** Holds a reply to `lead` and one of the options, such as "Answer: refund". */
export interface Choices {
  lead: string;
  options: string[];
  /** The model first writes freely, and the held line comes last. */
  afterReasoning?: true;
}

/** What a question and its request share. A model that cannot give `schema` or `logprobs` answers without. */
interface Prompt {
  messages: Message[];
  /** A JSON Schema for the reply's text. */
  schema?: Record<string, unknown>;
  logprobs?: true;
  /**
   * Only for a model that `holdsChoices`; others never see it. A held reply is never cut off and always has
   * `logprobs`, where the option's add up to the log of its probability among the options.
   */
  choices?: Choices;
}

export interface Question extends Prompt {
  /** The most that the visible reply should need. */
  replyTokens: number;
  temperature?: number;
  /** Questions that differ only in this are separate calls, as the samples for a vote must be. */
  sample?: number;
}

export interface Reply {
  text: string;
  /** The model hit the output cap, so the text ends early. */
  cutOff: boolean;
  /** The tokens join to `text`. */
  logprobs?: { token: string; logprob: number }[];
}

/** Throws `CallError` if this prompt gets no reply. Any other error means that the caller must stop. */
export type Ask = (role: Role, question: Question) => Promise<Reply>;

/** A question as a provider gets it. */
export interface ChatRequest extends Prompt {
  maxOutputTokens: number;
  temperature: number;
  /** Tells samples of one prompt apart, for a provider that draws them itself. */
  seed: number;
}

export interface ChatResponse extends Reply {
  /** Absent when the provider did not say. */
  usage?: Usage;
  /** The model reasoned before it wrote `text`. A provider sets this if the reasoning came in a field of its own. */
  thought?: true;
}

/** Keeps its usage and time, so that an experiment can report a method's cost even from reused replies. */
export interface StoredReply extends ChatResponse {
  ms: number;
  /** It came through the Batch API, at half price and with no time of its own. */
  batched?: true;
}
