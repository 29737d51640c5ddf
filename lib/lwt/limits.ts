/** Each is far above real use. They bound the time and memory that a script or a reply can take. */
export const LIMITS = {
  scriptCharacters: 2_000_000,
  steps: 2_500,
  /** On one reference. */
  selectors: 8,
  /** Of one prompt, operand or computed output. */
  textCharacters: 2_000_000,
  eachItems: 10_000,
  /** Of all the prompts of one EACH together. */
  eachCharacters: 50_000_000,
  /** Of the lists that FLATTEN opens. */
  listDepth: 16,
  expressionDepth: 64,
  /** Numbers and signs in one expression, counting the items of a list that it reads. */
  expressionTokens: 20_000,
  /** Of a numerator or a denominator. */
  digits: 500,
  /** Of one step's expression, over all the items of its list. */
  operations: 1_000_000,
  expressionCharacters: 20_000_000,
  /** IFs within the branches of others. */
  branchDepth: 32,
  /** Of the type in an `as` option. */
  typeCharacters: 2_000,
  typeFields: 50,
  typeDepth: 3,
  /** Of a list that `as` takes its classes from. */
  classes: 1_000,
  classCharacters: 200,
} as const;

export function limit(name: keyof typeof LIMITS): string {
  return LIMITS[name].toLocaleString('en-US');
}
