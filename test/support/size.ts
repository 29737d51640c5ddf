/** How big a slow test is: `small` in `npm test`, and `full` in `npm run test:full`. */
export const size = ({ small, full }) => (process.env.TEST_SIZE === 'full' ? full : small);
