import type { Command } from '../../../lib/features/index.ts';
import type { Form } from './form.ts';
import { classify, experiment, pick, teach } from './label-forms.ts';
import { scriptRun, scriptTeach, solve } from './script-forms.ts';

export const FORMS: Record<Command, Form> = {
  teach,
  classify,
  pick,
  solve,
  'script run': scriptRun,
  'script teach': scriptTeach,
  experiment,
};
