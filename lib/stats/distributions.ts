/** The beta distribution, and Student's t by way of it. test/conformance compares them with SciPy. */

/** Stirling's series, after stepping up to where it is good to the last digits. */
function logGamma(x: number): number {
  if (x < 15) return logGamma(x + 1) - Math.log(x);
  const series = (1 / 12 - (1 / 360 - (1 / 1260 - 1 / (1680 * x * x)) / (x * x)) / (x * x)) / x;
  return (x - 0.5) * Math.log(x) - x + Math.log(2 * Math.PI) / 2 + series;
}

/** The regularised incomplete beta function, from its continued fraction by Lentz's method. */
export function betaCdf(x: number, a: number, b: number): number {
  if (x <= 0) return 0;
  if (x >= 1) return 1;
  // The fraction converges quickly only left of the mean.
  return x > (a + 1) / (a + b + 2) ? 1 - leftTail(1 - x, b, a) : leftTail(x, a, b);
}

function leftTail(x: number, a: number, b: number): number {
  let [fraction, c, d] = [1, 1, 0];
  for (let step = 1; step < 100_000; step++) {
    const m = step >> 1;
    const term = (x * (step % 2 ? -(a + m) * (a + b + m) : m * (b - m))) / ((a + step - 1) * (a + step));
    d = 1 / (1 + term * d || 1e-300);
    c = 1 + term / c || 1e-300;
    fraction *= c * d;
    if (Math.abs(c * d - 1) < 1e-14) break;
  }
  const logBeta = logGamma(a) + logGamma(b) - logGamma(a + b);
  return Math.exp(a * Math.log(x) + b * Math.log1p(-x) - logBeta) / (a * fraction);
}

/** The least x up to `most` at which `reached` turns true, to about 12 digits. */
export function bisect(most: number, reached: (x: number) => boolean): number {
  let [low, high] = [0, most];
  for (let step = 0; step < 42; step++) {
    const middle = (low + high) / 2;
    if (reached(middle)) high = middle;
    else low = middle;
  }
  return high;
}

export const betaQuantile = (p: number, a: number, b: number): number =>
  bisect(1, (x) => betaCdf(x, a, b) >= p);

/** With more degrees of freedom than this, t is as good as normal. */
const MOST_FREEDOM = 1e6;

/** The chance of `t` or more. */
export function tTail(t: number, freedom: number): number {
  const df = Math.min(freedom, MOST_FREEDOM);
  const beyond = betaCdf(df / (df + t * t), df / 2, 0.5) / 2;
  return t > 0 ? beyond : 1 - beyond;
}

/** The value that t passes with chance `tail`. Made for tails of 0.01 to 0.5. */
export const tCritical = (tail: number, freedom: number): number =>
  bisect(64, (t) => tTail(t, freedom) <= tail);
