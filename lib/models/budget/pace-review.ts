export const ROUND_MS = 1000;
export const ROUND_REQUESTS = 4;
const SLOWEST = 0.1;
const PROBE_REQUESTS = 12;
/** With this share refused, the provider takes nothing for now. A few refusals always arrive a round late. */
const SHUT = 0.8;
/** Requests bunch up on their way, so a few are refused even at the right rate. */
const TOLERATED = 0.12;
const MOST_NOISE = 0.5;
/** What the rate gains with each clean round in a row. The last goes on. */
const GAINS = [0.03, 0.03, 0.03, 0.05, 0.05, 0.1, 0.1, 0.2, 0.5, 1];
/** The count of clean rounds from which the rate doubles. */
export const DOUBLING = GAINS.length - 1;
/** After this many clean rounds in a row, requests go freely again. */
const FREE_AGAIN = 30;

/** How fast a run sends to one model, and what the provider has made of that. */
export interface Pace {
  /** Absent while requests go freely. */
  perSecond?: number;
  /** No request goes before this time. */
  next: number;
  /** How many the model has given in this execution. */
  replies: number;
  round: { start: number; sent: number; refused: number };
  /** What was accepted over about the last minute. */
  lately: { accepted: number; ms: number };
  /** Rounds since the last cut. */
  clean: number;
  /** The share of requests that the provider refuses at any rate, as a busy one does. */
  noise: number;
  /** Requests that were due before the last cut say nothing about the new rate. */
  cutAt: number;
  /**
   * Set for the round after a cut: the rate before it, and the share of requests that were refused then.
   * `probe` marks a second and deeper cut, made to see whether slowing down helps at all.
   */
  cut?: { from: number; share: number; probe?: true };
}

export const averageOf = ({ accepted, ms }: Pace['lately']) => (1000 * accepted) / Math.max(ms, ROUND_MS);

/** `waiting` requests have their turns and are not yet sent, so they belong to the new round. */
export function startRound(pace: Pace, now: number, waiting = 0): void {
  const { round, lately } = pace;
  const accepted = Math.max(0, round.sent - waiting - round.refused);
  // Nothing is forgotten while everything is refused, or a limit by the minute would look like no allowance.
  const kept = accepted > 0 ? Math.min(1, 60_000 / lately.ms) : 1;
  pace.lately = {
    accepted: Math.round(lately.accepted * kept) + accepted,
    ms: Math.round(lately.ms * kept + now - round.start),
  };
  pace.round = { start: now, sent: waiting, refused: 0 };
}

function slowDown(pace: Pace, perSecond: number, cut: Pace['cut'], now: number): void {
  const start = Math.max(now, pace.next);
  pace.perSecond = Math.max(SLOWEST, perSecond);
  pace.round = { start, sent: 0, refused: 0 };
  Object.assign(pace, { cut, cutAt: start, clean: 0 });
}

/** If the round is over, sets the rate for the next by the share of its requests that were refused. */
export function review(pace: Pace, rate: number, now: number): void {
  const { round, cut, noise } = pace;
  const waiting = Math.max(0, Math.ceil(((pace.next - now) * rate) / 1000) - 1);
  const [sent, seconds] = [round.sent - waiting, (now - round.start) / 1000];
  const wasShut = cut !== undefined && cut.share >= SHUT;
  const enough = cut?.probe ? PROBE_REQUESTS : wasShut || pace.clean >= DOUBLING ? 2 : ROUND_REQUESTS;
  if (now - round.start < ROUND_MS || sent < enough) return;
  const share = Math.min(1, round.refused / sent);
  // A run may send less than it is allowed to, and then the allowance has not been tested.
  const used = Math.min(rate, Math.max(rate / 2, sent / seconds));
  const accepted = used * (1 - share);
  startRound(pace, now, waiting);
  pace.cut = undefined;
  const usual = averageOf(pace.lately);
  // In a small round, one refusal is a large share and yet shows little.
  const tolerated = Math.max(TOLERATED, 1 / Math.max(sent, ROUND_REQUESTS));

  if (share >= SHUT) {
    pace.noise /= 2;
    // Keep asking now and then, to notice when it opens again: more often while the run is young.
    const asking = Math.max(Math.min(1, usual), 10_000 / pace.lately.ms);
    slowDown(pace, Math.max(accepted, used / 3, Math.min(used, asking)), { from: used, share }, now);
  } else if (wasShut && (share === 0 || rate < usual / 2)) {
    // The provider takes requests again, as when a limit by the minute starts its next minute.
    pace.perSecond = Math.max(rate, 1.25 * usual);
    // With hardly any accepted before, there is no rate to go back to, so it must be found quickly.
    pace.clean = pace.lately.accepted <= sent + ROUND_REQUESTS ? DOUBLING : 0;
  } else if (cut?.probe) {
    // If refusals go on at so low a rate, the rate is not their cause.
    const helped = share <= Math.max(TOLERATED, cut.share / 4);
    pace.noise = helped ? 0 : Math.min(MOST_NOISE, (share + cut.share) / 2);
    pace.perSecond = helped ? cut.from * (1 - cut.share) : cut.from;
    pace.clean = helped ? 0 : DOUBLING - 1;
  } else if (share <= Math.max(tolerated, noise + 2 * Math.sqrt((noise * (1 - noise)) / sent))) {
    // No more refusals than the noise explains, so speed up.
    if (cut && share <= tolerated) pace.noise /= 2;
    if (cut && share > tolerated) pace.clean = DOUBLING - 1;
    pace.perSecond = Math.max(rate, used * (1 + (GAINS[pace.clean] ?? 1)));
    pace.clean += Math.min(2, Math.floor(seconds));
    if (pace.clean >= FREE_AGAIN) Object.assign(pace, { perSecond: undefined, next: 0 });
  } else if (cut?.share && !wasShut && share >= cut.share / 3) {
    // The last cut did not end the refusals. See whether a deeper one does.
    slowDown(pace, accepted * 0.7, { from: used, share, probe: true }, now);
  } else {
    // Go to what was accepted. A few refusals never outweigh a minute's experience.
    const floor = share <= MOST_NOISE ? Math.min(used, usual) : 0;
    slowDown(pace, Math.max(floor, accepted), { from: used, share }, now);
  }
}
