export const HANDLER_MEGABYTES = 512;

/** us-east-1 list prices in dollars, before free tiers. */
export const AWS_PRICES = {
  transition: 0.025 / 1000,
  invocation: 0.2 / 1e6,
  gigabyteSecond: 0.0000133334,
  writeUnit: 0.625 / 1e6,
  readUnit: 0.125 / 1e6,
};

/** A call's writes are its claim and its reply. The ledger, the notes and the results are written for many at once. */
const PER_CALL = { writes: 2.2, reads: 0.2 };
/** A handler reads its run, job and inputs, and writes its output, an event and its time. */
const PER_INVOCATION = { writes: 4, reads: 6 };

/** What AWS would add to the models' bill for this much work. It has not been compared with a real bill. */
export function awsBill({
  invocations,
  seconds,
  calls,
}: Record<'invocations' | 'seconds' | 'calls', number>) {
  // A handler cannot see transitions, so they are worked out from the invocations.
  // Each Task comes with about one more state: a Choice, a Map, or the start or end of a child execution.
  const transitions = invocations === 0 ? 0 : 2 * invocations + 8;
  const usd =
    transitions * AWS_PRICES.transition +
    invocations * AWS_PRICES.invocation +
    seconds * (HANDLER_MEGABYTES / 1024) * AWS_PRICES.gigabyteSecond +
    (calls * PER_CALL.writes + invocations * PER_INVOCATION.writes) * AWS_PRICES.writeUnit +
    (calls * PER_CALL.reads + invocations * PER_INVOCATION.reads) * AWS_PRICES.readUnit;
  return { transitions, invocations, usd: Number(usd.toPrecision(3)) };
}
