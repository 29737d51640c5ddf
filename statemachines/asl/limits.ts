/** Step Functions' quotas for Standard workflows. */
export const LIMITS = {
  payloadBytes: 256 * 1024,
  definitionBytes: 1024 * 1024,
  historyEvents: 25_000,
  inlineMapConcurrency: 40,
} as const;
