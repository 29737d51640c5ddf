import type { Message, Reply } from '../../models/chat.ts';
import type { Nanos } from '../../models/cost.ts';
import type { Example, Mistake } from '../../procedures/prompt.ts';

export interface Outcome {
  prediction: string | null;
  right: boolean;
  failed: boolean;
  /** What the teacher is shown of how the student got there. */
  reasoning: string;
}

export interface Trial {
  steps: string;
  rows: Example[];
}

/** All that the teaching loop needs to know of what it teaches. "Steps" are thinking steps or a script. */
export interface Subject {
  /** The student follows each trial's steps on its rows. */
  try(trials: Trial[]): Promise<{ outcomes: Outcome[]; cost: Nanos }[]>;
  /** `fault` is why the first try was of no use. */
  initialMessages(examples: Example[], fault?: string): Message[];
  analysisMessages(mistake: Mistake): Message[];
  /** One request for each candidate. */
  revisions: string[];
  replyTokens: number;
  mostCharacters: number;
  read(reply: Reply): { steps: string } | { fault: string };
  /** The teacher answers an example without seeing its label. Gives that answer if it is another. */
  dispute(example: Example): Promise<string | undefined>;
}

export const CUT_OFF = 'It was cut off at the output cap.';
