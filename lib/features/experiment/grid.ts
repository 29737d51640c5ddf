import { basename, dirname, extname } from 'node:path';
import { cross } from 'd3-array';
import { isOneClass } from '../../answers/index.ts';
import { digest } from '../../digest.ts';
import { InputError } from '../../errors.ts';
import { namesTeacher } from '../../lwt/options.ts';
import { parseScript } from '../../lwt/parse.ts';
import { BASELINES } from './baselines/baseline.ts';
import {
  CLASS_METHODS,
  type DatasetSpec,
  type ExperimentSpec,
  type MethodSpec,
  QUERY_METHODS,
  type Setting,
} from './spec.ts';

export type Kind = 'classes' | 'queries';

/** One data set, method, setting and pair of models. `teacher` and `student` are `role` or `role:name`. */
export interface GridCell {
  id: string;
  dataset: number;
  name: string;
  method: MethodSpec;
  setting?: Setting;
  teacher?: string;
  student: string;
}

export const invalid = (message: string) => new InputError('invalid_experiment', message);

const among = (list: readonly string[], name: string | undefined) =>
  name !== undefined && list.includes(name);

function suits(method: MethodSpec, kind: Kind): boolean {
  if (kind === 'classes') return method.steps !== undefined || among(CLASS_METHODS, method.method);
  return method.script !== undefined || among(QUERY_METHODS, method.method);
}

export function datasetKind(dataset: DatasetSpec, { methods }: ExperimentSpec): Kind {
  if (dataset.problem || dataset.planner) return 'queries';
  const forQueries =
    methods.some((method) => !suits(method, 'classes')) &&
    methods.every((method) => suits(method, 'queries'));
  return forQueries && !dataset.train && !dataset.classes && isOneClass(dataset) ? 'queries' : 'classes';
}

export function datasetNames({ datasets }: ExperimentSpec): string[] {
  const names = datasets.map(({ name, test, heldOut, problem, size, operators }) => {
    if (name) return name;
    if (heldOut) return `held out by ${heldOut}`;
    if (!test) return [problem, operators, size].filter(Boolean).join(' ');
    const stem = basename(test, extname(test));
    const folder = basename(dirname(test));
    if (problem) return `${problem} ${stem}`;
    return /^(test|dev|val\w*)$/i.test(stem) && datasets.length > 1 && folder !== '.' ? folder : stem;
  });
  const twice = names.find((name, i) => names.indexOf(name) !== i);
  if (twice !== undefined) throw invalid(`Two data sets are both called "${twice}". Give each a name.`);
  return names;
}

function nameOf(method: MethodSpec): string {
  const variants = [
    method.sampler && `${method.sampler} demonstrations`,
    method.checking === false && 'no checking',
    method.classNames && `${method.classNames} class names`,
    method.taughtFor && `taught for ${method.taughtFor}`,
    method.omit?.length && `without ${method.omit.join(' and ')}`,
  ].filter(Boolean);
  const base = method.method ?? (method.steps ? 'steps' : 'script');
  return method.name ?? (variants.length > 0 ? `${base} (${variants.join(', ')})` : base);
}

export const isTaught = ({ method }: MethodSpec): boolean => among(['its', 'prts', 'proven'], method);

function checkOptions(method: MethodSpec): void {
  const revised = among(['prts', 'proven'], method.method);
  const allowed = {
    checking: revised,
    rounds: method.method === 'prts',
    taughtFor: isTaught(method),
    omit: among(['knot', 'default'], method.method),
    classNames: among(CLASS_METHODS, method.method),
    sampler: suits(method, 'classes'),
    settings: suits(method, 'classes'),
  };
  const wrong = Object.entries(allowed).find(
    ([option, fits]) => !fits && method[option as keyof MethodSpec] !== undefined,
  );
  if (wrong) throw invalid(`The method ${nameOf(method)} does not take "${wrong[0]}". Remove it.`);
}

function settingsOf(method: MethodSpec, spec: ExperimentSpec): Setting[] {
  // Saved steps are evaluated unchanged unless their own entry says otherwise.
  const wanted = method.settings ?? (method.steps ? undefined : spec.settings) ?? ['zero-shot'];
  // `default` gives no reasoning, so it skips few-shot-cot. A sampler picks demonstrations, so it skips zero-shot.
  const unfit = [method.method === 'default' && 'few-shot-cot', method.sampler && 'zero-shot'];
  return [...new Set(wanted)].filter((setting) => !unfit.includes(setting));
}

/** Data sets × methods × settings × models, without the combinations that mean nothing. */
export function expand(spec: ExperimentSpec): GridCell[] {
  const keys = (role: string, names: string[] | undefined) =>
    names ? [...new Set(names)].map((name) => `${role}:${name}`) : [role];
  const names = datasetNames(spec);
  spec.methods.forEach(checkOptions);
  const stranger = spec.methods
    .flatMap(({ datasets = [] }) => datasets)
    .find((name) => !names.includes(name));
  if (stranger !== undefined)
    throw invalid(`There is no data set "${stranger}". They are: ${names.join(', ')}.`);
  const cells = spec.datasets.flatMap((source, dataset) => {
    const kind = datasetKind(source, spec);
    const methods = spec.methods.filter(
      (method) =>
        suits(method, kind) &&
        among(method.datasets ?? names, names[dataset]) &&
        (source.problem || !among(BASELINES, method.method)),
    );
    return methods.flatMap((method) => {
      const plans = kind === 'classes' ? isTaught(method) : among(['knot', 'default'], method.method);
      const escalates = method.script !== undefined && namesTeacher(parseScript(method.script));
      const teachers: (string | undefined)[] =
        plans || escalates ? keys('teacher', spec.teachers) : [undefined];
      const students = keys('student', spec.students);
      const name = nameOf(method);
      // With one model in a role, a cell keeps its id when that model is changed, so a gate can compare the two.
      const idOf = (...parts: unknown[]) => digest([names[dataset], name, ...parts]).slice(0, 12);
      const settings: (Setting | undefined)[] = kind === 'classes' ? settingsOf(method, spec) : [undefined];
      return cross(settings, cross(teachers, students)).map(([setting, [teacher, student]]) => {
        const id = idOf(setting, teachers.length > 1 && teacher, students.length > 1 && student);
        return { id, dataset, name, method, setting, teacher, student };
      });
    });
  });

  const idle = spec.methods.find((method) => !cells.some((cell) => cell.method === method));
  if (idle) {
    const needs = among(BASELINES, idle.method)
      ? 'a data set with "problem"'
      : suits(idle, 'classes')
        ? 'a data set of classes and a setting that suits it'
        : 'a data set of queries';
    throw invalid(`The method ${nameOf(idle)} has nothing to run on. It needs ${needs}.`);
  }
  const unused = names.find((_, dataset) => !cells.some((cell) => cell.dataset === dataset));
  if (unused !== undefined) throw invalid(`No method suits the data set "${unused}". Add one, or remove it.`);
  const twice = cells.find((cell, i) => cells.findIndex(({ id }) => id === cell.id) !== i);
  if (twice) throw invalid(`Two methods are both called "${twice.name}". Give each a name.`);
  if (spec.against !== undefined && !cells.some(({ name }) => name === spec.against)) {
    throw invalid(`"against" must be one of: ${[...new Set(cells.map(({ name }) => name))].join(', ')}.`);
  }
  return cells;
}
