import { ThinkstepsError } from '../errors.ts';

const LASTING = new Set(['store_full', 'store_unwritable', 'store_corrupt', 'store_failed']);

/** Whether the store will go on failing until the user acts, so that trying again only delays the news. */
export const isStoreDown = (error: unknown): error is ThinkstepsError =>
  error instanceof ThinkstepsError && LASTING.has(error.code);
