import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { shapeOf } from '../../lib/answers/index.ts';
import { Confusion } from '../../lib/stats/confusion.ts';

const python = fileURLToPath(new URL('../../.cache/conformance/bin/python', import.meta.url));

const near = (value: number) => expect.closeTo(value, 12);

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

  expect(theirs).toEqual(
    cases.map(({ ours }) => ({
      accuracy: near(ours.accuracy),
      macroF1: near(ours.macroF1),
      classes: ours.classes.map((c) => [c.precision, c.recall, c.f1, c.support].map(near)),
      counts: ours.confusion.counts,
    })),
  );
});

const OTHER_SHAPES = `
import json, sys, math, warnings
import numpy as np
from scipy import stats
from sklearn import metrics
warnings.simplefilter("ignore")

def tags(rows):
    truth, given = ([[int(tag in (row[side] or [])) for tag in "abcd"] for row in rows] for side in (0, 1))
    used = [i for i in range(4) if any(row[i] for row in truth + given)]
    answered = [row[1] is not None for row in rows]
    by_tag = metrics.precision_recall_fscore_support(truth, given, zero_division=0)
    return [
        metrics.f1_score(truth, given, average="micro", zero_division=0),
        metrics.f1_score(truth, given, average="macro", labels=used, zero_division=0),
        metrics.accuracy_score(truth, given, sample_weight=np.array(answered, float), normalize=False) / len(rows) if any(answered) else 0,
        *[float(n) for row in zip(*by_tag) for n in row],
    ]

def grade(rows):
    truth = [t for t, _ in rows]
    given = [max((5, 1), key=lambda end: abs(end - t)) if g is None else g for t, g in rows]
    rho = stats.spearmanr(truth, given).statistic
    kappa = metrics.cohen_kappa_score(truth, given, labels=[1, 2, 3, 4, 5], weights="quadratic")
    return [kappa, metrics.mean_absolute_error(truth, given), None if math.isnan(rho) else rho]

def fields(rows):
    column = lambda side, name: [(row[side] or {}).get(name, -1) for row in rows]
    each = [metrics.accuracy_score(column(0, name), column(1, name)) for name in "xy"]
    return [np.mean(each), *each]

cases = json.load(sys.stdin)
json.dump({f.__name__: [f(rows) for rows in cases[f.__name__]] for f in (tags, grade, fields)}, sys.stdout)
`;

test('tags, grades and fields score as they do in scikit-learn and SciPy', () => {
  const number = { type: 'integer' };
  const shapes = {
    tags: {
      settings: { labels: [...'abcd'], multiLabel: true },
      answer: fc.subarray([...'abcd']),
      first: [['a'], ['a', 'b']],
      figures: (s) => [
        s.microF1,
        s.macroF1,
        s.exactMatch,
        ...s.classes.flatMap((c) => [c.precision, c.recall, c.f1, c.support]),
      ],
    },
    grade: {
      settings: { scale: { min: 1, max: 5 } },
      answer: fc.integer({ min: 1, max: 5 }),
      first: [2, 3],
      figures: (s) => [s.kappa, s.meanAbsoluteError, s.spearman],
    },
    fields: {
      settings: { schema: { properties: { x: number, y: number } } },
      answer: fc.record({ x: fc.nat(2), y: fc.nat(1) }),
      first: [{ x: 0, y: 0 }, null],
      figures: (s) => [s.score, ...s.fields.map(({ accuracy }) => accuracy)],
    },
  };
  const [cases, ours] = [{}, {}];
  for (const [name, { settings, answer, first, figures }] of Object.entries(shapes)) {
    const file = fc.array(fc.tuple(answer, fc.option(answer, { freq: 10 })), {
      minLength: 1,
      maxLength: 40,
      size: 'max',
    });
    // The first row keeps every score defined.
    cases[name] = fc.sample(file, { seed: 2, numRuns: 60 }).map((rows) => [first, ...rows]);
    ours[name] = cases[name].map((rows) => {
      const scorer = shapeOf(settings).scorer();
      for (const [truth, given] of rows) scorer.add(JSON.stringify(truth), given && JSON.stringify(given));
      return figures(scorer.scores()).map((value) => (value === null ? null : expect.closeTo(value, 9)));
    });
  }
  const theirs = execFileSync(python, ['-c', OTHER_SHAPES], {
    input: JSON.stringify(cases),
    encoding: 'utf8',
  });
  expect(JSON.parse(theirs)).toEqual(ours);
});
