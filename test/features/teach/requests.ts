import { writeJsonl } from '../../support/harness.ts';

export const file = (rows) => ({ file: writeJsonl(rows) });
export const teach = (rows, more = {}) => ({ command: 'teach', train: file(rows), ...more });
export const byName = ({ validation }) =>
  Object.fromEntries(validation.contenders.map((one) => [one.name, one]));
