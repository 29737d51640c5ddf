import type { PickResult } from '../../features/pick/result.ts';
import { counted } from '../../text/layout.ts';
import type { ResultView } from './result-view.ts';
import { rowsText } from './rows.ts';

export const pickView: ResultView<PickResult> = {
  text({ result: { sampled, picked, modelLabelled, guesses } }) {
    if (picked === 0) return rowsText(sampled);
    const spread = Object.entries(guesses).map(([label, count]) => `${label} ${count}`);
    const next =
      modelLabelled > 0
        ? `${modelLabelled} are model-labelled, by the teacher. Look them over`
        : 'Fill in their label column';
    return `Picked the ${picked} of ${counted(sampled.rows, 'row')} that the student is least sure of.${spread.length > 0 ? ` Its guesses: ${spread.join(', ')}.` : ''}\n${next}, then give the file to teach.`;
  },
  hasRows: ({ picked }) => picked > 0,
  // The file is where a person's labels go.
  keepsFile: true,
};
