/** Scores every row of a pool against one input. Higher is nearer. */
export type Scorer<Input> = (input: Input) => ArrayLike<number>;

const termsOf = (text: string) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

/** TF-IDF cosine, which needs no model. */
export function lexicalScorer(pool: string[]): Scorer<string> {
  const postings = new Map<string, Map<number, number>>();
  pool.forEach((text, row) => {
    for (const term of termsOf(text)) {
      const rows = postings.get(term) ?? new Map<number, number>();
      postings.set(term, rows.set(row, (rows.get(row) ?? 0) + 1));
    }
  });
  const rarity = (rows: Map<number, number>) => Math.log((1 + pool.length) / (1 + rows.size)) + 1;
  const squares = new Float64Array(pool.length);
  for (const rows of postings.values()) {
    for (const [row, count] of rows) squares[row] = (squares[row] ?? 0) + (count * rarity(rows)) ** 2;
  }
  return (text) => {
    const scores = new Float64Array(pool.length);
    for (const rows of termsOf(text).flatMap((term) => postings.get(term) ?? [])) {
      const weight = rarity(rows) ** 2;
      for (const [row, count] of rows)
        scores[row] = (scores[row] ?? 0) + (count * weight) / Math.sqrt(squares[row] ?? 1);
    }
    return scores;
  };
}

function dot(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += (a[i] ?? 0) * (b[i] ?? 0);
  return sum;
}

export function cosineScorer(pool: Float32Array[]): Scorer<Float32Array> {
  const lengths = pool.map((vector) => Math.sqrt(dot(vector, vector)) || 1);
  return (input) => pool.map((vector, row) => dot(vector, input) / (lengths[row] ?? 1));
}

/** The `count` best rows, the nearest last, where a model heeds it most. */
export function nearest<T>(pool: T[], scores: ArrayLike<number>, count: number): T[] {
  return pool
    .map((row, i) => ({ row, score: scores[i] ?? 0 }))
    .sort((a, b) => b.score - a.score)
    .slice(0, count)
    .reverse()
    .map(({ row }) => row);
}

/** Texts in one request for embeddings, and the most training rows among which neighbours are sought. */
export const EMBEDDED_AT_A_TIME = 64;
export const POOL_ROWS = 5000;
