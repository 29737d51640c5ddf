import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Confusion } from '../../lib/stats/confusion.ts';

const python = fileURLToPath(new URL('../../.cache/conformance/bin/python', import.meta.url));

const SCIKIT_LEARN = `
import json, sys
from sklearn import metrics

def score(labels, rows):
    truth = [t for t, _ in rows]
    predicted = [p or "(none)" for _, p in rows]
    # scikit-learn has no "no prediction", so only then is it told which classes to average over.
    averaged = sorted(set(truth + predicted) - {"(none)"}) if "(none)" in predicted else None
    classes = metrics.precision_recall_fscore_support(truth, predicted, labels=labels, zero_division=0)
    return {
        "accuracy": metrics.accuracy_score(truth, predicted),
        "macroF1": metrics.f1_score(truth, predicted, labels=averaged, average="macro", zero_division=0),
        "classes": [[float(n) for n in row] for row in zip(*classes)],
        "counts": metrics.confusion_matrix(truth, predicted, labels=labels + ["(none)"])[:-1].tolist(),
    }

json.dump([score(**case) for case in json.load(sys.stdin)], sys.stdout)
`;

test('300 random files score as they do in scikit-learn', () => {
  const label = fc.constantFrom(...'abcdef');
  const file = fc.array(fc.tuple(label, fc.option(label, { freq: 10 })), {
    minLength: 1,
    maxLength: 40,
    size: 'max',
  });
  const cases = fc.sample(file, { seed: 1, numRuns: 300 }).map((rows) => {
    const confusion = new Confusion([...'abcz']);
    for (const [truth, prediction] of rows) confusion.add(truth, prediction);
    return { rows, ours: confusion.scores() };
  });
  const input = JSON.stringify(cases.map(({ rows, ours }) => ({ rows, labels: ours.confusion.labels })));
  const theirs = JSON.parse(execFileSync(python, ['-c', SCIKIT_LEARN], { input, encoding: 'utf8' }));

  const near = (value: number) => expect.closeTo(value, 12);
  expect(theirs).toEqual(
    cases.map(({ ours }) => ({
      accuracy: near(ours.accuracy),
      macroF1: near(ours.macroF1),
      classes: ours.classes.map((c) => [c.precision, c.recall, c.f1, c.support].map(near)),
      counts: ours.confusion.counts,
    })),
  );
});
