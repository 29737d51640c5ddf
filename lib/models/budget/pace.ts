/**
 * Finds how fast a provider takes requests, with no limit configured. A run sends freely until it is refused
 * often. From then on its requests are evenly spaced, and the rate is reviewed after each round of about a second.
 * All of this is kept in the ledger, so workers share it through the writes that they make anyway.
 */
import {
  averageOf,
  DOUBLING,
  type Pace,
  ROUND_MS,
  ROUND_REQUESTS,
  review,
  startRound,
} from './pace-review.ts';

/** Turns are given out this far ahead, so that one write of the ledger serves several requests. A worker that is this late still catches up. */
const AHEAD_MS = 300;
/** In the first second, only this many requests go before any reply has come, and two more for each reply. */
const FIRST_REQUESTS = 32;
const SLOWEST_START = 4;

export function newPace(now: number): Pace {
  const round = { start: now, sent: 0, refused: 0 };
  return { next: 0, replies: 0, round, lately: { accepted: 0, ms: 0 }, clean: 0, noise: 0, cutAt: 0 };
}

/** The time at which a request may go, or the time at which to ask again. */
export function takeTurn(pace: Pace, now: number): { sendAt: number } | { askAt: number } {
  const ahead = pace.perSecond ? AHEAD_MS : 0;
  if (pace.next > now + ahead) return { askAt: pace.next - ahead / 2 };
  if (pace.perSecond) review(pace, pace.perSecond, now);
  else reviewFree(pace, now);
  const isFirstRound = pace.cutAt === 0 && pace.lately.ms === 0 && now < pace.round.start + ROUND_MS;
  if (isFirstRound && pace.round.sent >= FIRST_REQUESTS + 2 * pace.replies)
    return { askAt: pace.round.start + ROUND_MS };
  const sendAt = Math.max(now, pace.next);
  if (pace.perSecond) pace.next = Math.max(pace.next, now - AHEAD_MS) + 1000 / pace.perSecond;
  pace.round.sent++;
  return { sendAt };
}

/** Whether a request may go at once, with no turn of its own. Each such request is then added to `round.sent`. */
export function goesFreely(pace: Pace, now: number): boolean {
  if (pace.perSecond || pace.next) return false;
  reviewFree(pace, now);
  return true;
}

/** Notes that the provider told the request that was due at `sendAt` to slow down. */
export function noteRefusal(pace: Pace, sendAt: number, now: number): void {
  if (sendAt < pace.cutAt) return;
  const { round } = pace;
  round.refused++;
  // Pause for a round. The other refusals arrive meanwhile, and show how many requests were accepted.
  if (!pace.perSecond && !pace.next && round.refused >= Math.max(3, round.sent / 10))
    pace.next = now + ROUND_MS;
}

/** While requests go freely, this keeps count. After the pause, it starts at the rate that was accepted. */
function reviewFree(pace: Pace, now: number): void {
  const { start, sent, refused } = pace.round;
  if (pace.next) {
    const accepted = averageOf({ accepted: sent - refused, ms: pace.next - ROUND_MS - start });
    pace.perSecond = Math.max(SLOWEST_START, accepted, averageOf(pace.lately));
    // So few accepted may only show that the provider takes no bursts.
    pace.clean = pace.perSecond < 10 ? DOUBLING : 0;
    pace.cutAt = now;
    pace.cut = { from: pace.perSecond, share: accepted > 0 ? 0 : 1 };
    startRound(pace, now);
  } else if (now - start >= ROUND_MS && (refused === 0 || sent >= ROUND_REQUESTS)) startRound(pace, now);
}
