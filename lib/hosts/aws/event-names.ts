/** The source and the detail types of the events that a deployment sends. */
export const EVENTS = { source: 'thinksteps', runEnded: 'Run Ended', gateFailed: 'Gate Failed' } as const;
