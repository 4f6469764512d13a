import { hash } from 'node:crypto';
import jsonata from 'jsonata';
import { canonical, toPointer, type Json } from '../../base/json';
import { searchInTime } from '../../base/pattern';
import { seededRandom } from '../../base/random';
import { code, figure, truncate } from '../../base/text';
import { TooSlow } from '../../base/time-limit';
import { RaisedError, ScenarioFault, type Evaluation } from './fault';
import type { Expression } from './scenario';
import { isView, jsonSize, resultToJson, jsonataView } from './values';

export const DEFAULT_NOW = '2026-01-01T00:00:00Z';
const MAX_SECONDS = 5;
const MAX_DEPTH = 10_000;
const MAX_ITEMS = 1_000_000;
const MAX_TEXT = 5_000_000;
const MAX_SIZE = 40_000_000;
const MAX_COMPILED = 5000;

const TOO_SLOW = `It ran for more than ${MAX_SECONDS} seconds`;
const TOO_LONG = `It builds a text of more than ${figure(MAX_TEXT)} characters`;
const TOO_MANY = `It builds a list of more than ${figure(MAX_ITEMS)} items`;
/** By JSONata's error codes. */
const LIMITS: Record<string, string> = { D1011: 'It recurses too deeply', D2014: TOO_MANY, D2015: TOO_MANY };
const RAISED = ['D3137', 'D3141'];

/** Of the evaluation under way. They take turns, so that none is charged for another's time. */
let current = { deadline: 0, now: 0, seed: '', draws: 0 };
let queue: Promise<unknown> = Promise.resolve();

function checkTime(): void {
  if (performance.now() > current.deadline) throw new Error(TOO_SLOW);
}

/** Called by JSONata with the result of every node. */
function afterNode(_node: unknown, _input: unknown, { timestamp }: jsonata.Environment, result: unknown): void {
  // Every function of the clock reads this one date, and none runs before a node has ended.
  timestamp.setTime(current.now);
  checkTime();
  if (typeof result === 'string' && result.length > MAX_TEXT) throw new Error(TOO_LONG);
  if (typeof result === 'object' && !isView(result) && jsonSize(result) > MAX_SIZE)
    throw new Error('It builds a value of more than 40 MB');
}

class BoundedRegExp {
  lastIndex = 0;

  constructor(private readonly regex: RegExp) {}

  exec(text: string): RegExpExecArray | null {
    checkTime();
    const search = (): RegExpExecArray | null => Object.assign(this.regex, { lastIndex: this.lastIndex }).exec(text);
    const match = searchInTime(this.regex.source, text, search);
    this.lastIndex = this.regex.lastIndex;
    return match;
  }
}

const nextDraw = (): string => `${current.seed} ${current.draws++}`;

function pad(text: string | undefined, width: number, filler: string | undefined): string | undefined {
  if (text === undefined) return undefined;
  if (Math.abs(width) > MAX_TEXT) throw new Error(TOO_LONG);
  const marks = Array.from(filler?.length ? filler : ' ');
  const length = Math.trunc(Math.abs(width)) - Array.from(text).length;
  const padding = Array.from({ length }, (_, index) => marks[index % marks.length]).join('');
  return width > 0 ? text + padding : padding + text;
}

function distinct(items: unknown): unknown {
  if (!Array.isArray(items)) return items;
  const kept = [...new Map(items.map((item: unknown) => [canonical(resultToJson(item)), item])).values()];
  return 'sequence' in items ? Object.assign(kept, { sequence: true }) : kept;
}

/** In place of the built-in functions that do not repeat, or that no limit would reach. With JSONata's signatures. */
const FUNCTIONS: Record<string, [(...args: never[]) => unknown, string]> = {
  random: [() => hash('sha256', nextDraw(), 'buffer').readUIntBE(0, 6) / 2 ** 48, '<:n>'],
  shuffle: [(items?: unknown[]) => items && seededRandom(0, nextDraw()).shuffle(items), '<a:a>'],
  pad: [pad, '<s-ns?:s>'],
  distinct: [distinct, '<x:x>'],
  eval: [
    () => {
      throw new Error('`$eval` is not available');
    },
    '<x?x?:x>',
  ],
};

const compiled = new Map<Expression, jsonata.Expression>();

function compile(expression: Expression): jsonata.Expression {
  const known = compiled.get(expression);
  if (known) return known;
  const RegexEngine = BoundedRegExp as unknown as RegExpConstructor;
  const program = jsonata(expression, { stack: MAX_DEPTH, sequence: MAX_ITEMS, RegexEngine });
  for (const [name, [implementation, signature]] of Object.entries(FUNCTIONS))
    program.registerFunction(name, implementation as () => unknown, signature);
  program.assign(Symbol.for('jsonata.__evaluate_exit') as unknown as string, afterNode);
  // An editor compiles every state of an expression that is being typed.
  if (compiled.size >= MAX_COMPILED) compiled.clear();
  compiled.set(expression, program);
  return program;
}

/** JSONata throws plain objects. */
function reasonOf(error: unknown): string {
  const { code: name = '', message = 'It is not valid', position } = error as Partial<jsonata.JsonataError>;
  if (error instanceof RangeError) return 'It nests too deeply, or builds too much.';
  const place = name && position !== undefined ? `, at character ${position}` : '';
  return `${LIMITS[name] ?? truncate(message, 300).replace(/\.$/, '') + place}.`;
}

/** The syntax tree, or why there is none. */
export function parse(expression: Expression): jsonata.ExprNode | string {
  try {
    return compile(expression).ast();
  } catch (error) {
    return reasonOf(error);
  }
}

/** A time without a zone is UTC, so that every machine gives the same result. */
function instantOf(now: string): number {
  return Date.parse(/\d:\d\d(\.\d+)?$/.test(now) && !/[+-]\d\d:\d\d$/.test(now) ? `${now}Z` : now);
}

export function runExpression(
  expression: Expression,
  input: Json,
  { now = DEFAULT_NOW, bindings = {}, at, seed = '' }: Evaluation,
): Promise<Json | undefined> {
  const result = queue.then(async () => {
    const deadline = performance.now() + MAX_SECONDS * 1000;
    current = { deadline, now: instantOf(now), seed: `${toPointer(at)} ${seed}`, draws: 0 };
    try {
      const variables = Object.fromEntries(Object.entries(bindings).map(([name, value]) => [name, jsonataView(value)]));
      return resultToJson(await compile(expression).evaluate(jsonataView(input), variables));
    } catch (error) {
      if (error instanceof TooSlow) throw new TooSlow(`In the expression ${code(expression)}: ${error.message}`);
      const { code: name = '', message = '' } = error as Partial<jsonata.JsonataError>;
      if (RAISED.includes(name)) throw new RaisedError(at, message);
      throw new ScenarioFault(at, `The expression ${code(expression)} failed. ${reasonOf(error)}`);
    }
  });
  queue = result.catch(() => undefined);
  return result;
}
