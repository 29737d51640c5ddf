/** How big a slow test is: `small` as a rule, and `full` with `TEST_SIZE=full`, which `npm run test:full` sets. */
export const size = ({ small, full }) => (process.env.TEST_SIZE === 'full' ? full : small);
