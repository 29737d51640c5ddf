import { ON_NUMBERS, OPERATORS, ZERO } from './arithmetic.ts';
import { excerpt, ValueFault } from './errors.ts';
import { ARITHMETIC, type Expression, parseExpression } from './expression.ts';
import { type TextFunction, textFunctions, yesOrNo } from './functions.ts';
import { readList } from './list.ts';
import { Meter } from './meter.ts';
import { printReference } from './print.ts';
import { type Fraction, fromDecimal, toDecimal } from './rational.ts';
import { readsItem, soleReference } from './references.ts';
import { digitsOf, plain } from './reply.ts';
import { verdictOf } from './sameness.ts';
import type { Template } from './script.ts';
import { checkTokens } from './tokens.ts';
import { type ItemScope, render, resolve, type Scope } from './values.ts';

/** A number stays a fraction until it is needed as text, so that no step of the arithmetic is rounded. */
type Value = Fraction | string;

const DATE = /^\d{4}-\d\d-\d\d$/;

/** CALC. A reference stands for a value. Only when it is the whole operand may it hold arithmetic. */
export function calculate(operand: Template, scope: Scope): string {
  const sole = soleReference(operand);
  if (!sole) return evaluatorOf(parseExpression(operand))(scope);
  const text = resolve(sole, scope);
  if (DATE.test(plain(text))) throw notANumber(text, printReference(sole));
  const arithmetic = digitsOf(text) ?? plain(text).replace(/=$/, '');
  return evaluatorOf(parseExpression([arithmetic], { arithmeticOnly: true }))(scope);
}

export const holds = (condition: Template, scope: Scope): boolean =>
  verdictOf(evaluatorOf(parseExpression(condition))(scope));

/** Works out an expression, once or for item after item. All of its calls share one limit on work. */
export function evaluatorOf(expression: Expression): (scope: ItemScope) => string {
  const meter = new Meter();
  const functions = textFunctions(meter);
  /** The parts that are the same for every item. */
  const constants = new Map<Expression, Value>();
  let scope: ItemScope;
  let itemReads = 0;
  let listed = 0;

  function evaluate(node: Expression): Value {
    meter.operate();
    const before = itemReads;
    const value = constants.get(node) ?? compute(node);
    if (itemReads === before) constants.set(node, value);
    return value;
  }

  function read(template: Template): string {
    for (const part of template.filter((one) => readsItem([one]))) {
      itemReads++;
      // To find a field or an index, the whole item is read.
      meter.text((typeof part !== 'string' && 'item' in part.source ? scope.item : scope.previous) ?? '');
    }
    return meter.text(render(template, scope));
  }

  function compute(node: Expression): Value {
    if ('number' in node) return fromDecimal(node.number);
    if ('reference' in node) return read([node.reference]);
    if ('text' in node) return read(node.text);
    if ('first' in node) {
      return node.rest.reduce(
        (left, [sign, right]) => meter.number(OPERATORS[sign](left, number(right))),
        number(node.first),
      );
    }
    const { call, operands } = node;
    if (call === 'and') return yesOrNo(operands.every(verdict));
    if (call === 'or') return yesOrNo(operands.some(verdict));
    if (call === 'not') return yesOrNo(!operands.every(verdict));
    if (call === 'if') {
      const [condition, then, otherwise] = operands as [Expression, Expression, Expression];
      return evaluate(verdict(condition) ? then : otherwise);
    }
    if (call in functions) return functions[call as TextFunction](...operands.map(text));

    const name = call as keyof typeof ARITHMETIC;
    const [first, ...rest] =
      ARITHMETIC[name][1] === Infinity ? operands.flatMap(numbers) : operands.map(number);
    if (first || name === 'sum') return meter.number(ON_NUMBERS[name](first ?? ZERO, rest));
    throw new ValueFault('bad_arithmetic', `${name} got an empty list. Give it at least one number.`);
  }

  function text(node: Expression): string {
    const value = evaluate(node);
    return typeof value === 'string' ? value : toDecimal(meter.number(value));
  }

  const verdict = (node: Expression) => verdictOf(meter.text(text(node)));
  const number = (node: Expression) => numberIn(evaluate(node), node);

  function numbers(node: Expression): Fraction[] {
    const value = evaluate(node);
    const list = typeof value === 'string' && digitsOf(value) === undefined && readList(meter.text(value));
    if (!list) return [numberIn(value, node)];
    listed += list.length;
    checkTokens(listed);
    return list.map((item, index) => numberIn(item, node, `[${index}]`));
  }

  function numberIn(value: Value, node: Expression, index = ''): Fraction {
    if (typeof value !== 'string') return meter.number(value);
    const digits = digitsOf(meter.text(value));
    if (digits !== undefined) return meter.number(fromDecimal(digits));
    throw notANumber(value, 'reference' in node ? printReference(node.reference) + index : 'a value');
  }

  return (given) => {
    [scope, listed] = [given, 0];
    return text(expression);
  };
}

function notANumber(text: string, name: string): ValueFault {
  const problem = `${name} is not a number: ${excerpt(text)}. Ask for it with as="number".`;
  return new ValueFault('bad_arithmetic', problem);
}
