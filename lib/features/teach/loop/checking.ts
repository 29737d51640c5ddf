/** How often the teacher revises for one hard example before the loop goes on. */
export const ATTEMPTS = 5;

export interface Candidate {
  steps: string;
  /** The student, following it, got the hard example right, or more of a group's rows than before. */
  fixes: boolean;
  /** For a group: how many more of its rows were right than before, counting those that are partly right. */
  gain?: number;
  /** How many earlier hard examples the student gets right with it. Absent if it was not checked. */
  score?: number;
  /** It fell so far behind that the rest of the examples were spared. */
  dropped?: boolean;
}

/** The candidates worth choosing among: those that fix the example, or all if none does. */
export function contenders<T extends Candidate>(candidates: T[]): T[] {
  const fixing = candidates.filter((candidate) => candidate.fixes);
  return fixing.length > 0 ? fixing : candidates;
}

/** The contender that does best on earlier hard examples; on a tie the shorter, and then the first. */
export function bestCandidate<T extends Candidate>(candidates: T[]): T | undefined {
  return contenders(candidates)
    .filter((candidate) => !candidate.dropped)
    .toSorted((a, b) => (b.score ?? 0) - (a.score ?? 0) || a.steps.length - b.steps.length)[0];
}
