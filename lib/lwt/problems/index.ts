export { DEFAULT_SIZE, generateProblems } from './generate.ts';
export { PROBLEM_NAMES, type Problem, type ProblemName } from './problem.ts';
export { isRight, readAnswer } from './score.ts';
