/** Set by `TEST_SIZE=full`, as in `npm run test:full`. */
export const FULL = process.env.TEST_SIZE === 'full';

/** How big a long test is: `small` as a rule, and `full` at full size. */
export const size = ({ small, full }) => (FULL ? full : small);
