export interface Doubt {
  /** The row's position in its file. */
  row: number;
  /** The class that most samples gave. */
  guess: string | null;
  /** The share of samples that gave it. */
  agreement: number;
  reasoning?: string;
}

/** The least sure row of each guessed class, then the second of each, and so on, so that every class is seen. */
export function leastSure(doubts: Doubt[], count: number): Doubt[] {
  const taken = new Map<string | null, number>();
  return doubts
    .toSorted((a, b) => a.agreement - b.agreement || a.row - b.row)
    .map((doubt) => {
      const turn = taken.get(doubt.guess) ?? 0;
      taken.set(doubt.guess, turn + 1);
      return { doubt, turn };
    })
    .sort((a, b) => a.turn - b.turn)
    .slice(0, count)
    .map(({ doubt }) => doubt);
}
