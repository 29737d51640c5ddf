/** The ways in which providers count requests. Each gives a function that says whether one is accepted now. */
export const THROTTLES = {
  'token bucket': (limit: number, ms: number, size = limit) => {
    let [tokens, at] = [size, Date.now()];
    return () => {
      tokens = Math.min(size, tokens + ((Date.now() - at) * limit) / ms);
      at = Date.now();
      if (tokens < 1) return false;
      tokens--;
      return true;
    };
  },
  'fixed window': (limit: number, ms: number) => {
    let [window, count] = [0, 0];
    return () => {
      const current = Math.floor(Date.now() / ms);
      if (current !== window) [window, count] = [current, 0];
      return ++count <= limit;
    };
  },
  'sliding window': (limit: number, ms: number) => {
    let accepted: number[] = [];
    return () => {
      accepted = accepted.filter((at) => at > Date.now() - ms);
      return accepted.length < limit && accepted.push(Date.now()) > 0;
    };
  },
};
