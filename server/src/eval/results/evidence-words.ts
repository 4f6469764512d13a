import { fromPointer, jsonType, type JsonType } from '../../base/json';
import { code, figure, listOf, literal, plural, truncate } from '../../base/text';
import type { Change } from './statistics/change';
import type { FailureKind, Problem } from '../verdicts/verdict';
import type { Ambiguity } from '../cases/case';
import type { CaseFault } from './blame';
import type { TriedSibling } from './tried-first';
import type { Unasked } from './unasked';

/** Names and values stand in backticks. */
export interface Words {
  /** What happened and how often, with no full stop: "`limit` was sent as a string in 10 of 33 calls". */
  text: string;
  /** What usually helps. */
  advice: string;
}

const TYPE_WORDS: Record<JsonType, string> = {
  null: 'null',
  boolean: 'a boolean',
  number: 'a number',
  string: 'a string',
  array: 'a list',
  object: 'an object',
};

const ADVICE: Record<Exclude<FailureKind, 'skipped-step'>, string> = {
  'unwanted-call': 'Say in its description when not to call it, and what must be known first.',
  'no-call': "Say in its description when to call it, in a user's words.",
  'unknown-tool': 'Consider renaming it to the name that the model reached for.',
  'wrong-count': 'Say in its description how much one call covers.',
  'wrong-tool': 'Say in both descriptions what sets them apart.',
  malformed: 'A flatter schema is easier to fill.',
  'unknown-parameter': 'Declare it, or give that name to the parameter that was meant.',
  'missing-required': 'Say where its value comes from, or make it optional.',
  'type-coercion': 'Show an example value in its description, or declare the type that is sent.',
  'schema-violation': 'Say in its description which values are allowed.',
  'wrong-value': 'Say what it means and in which form, with an example.',
};

const CASE_ADVICE: Record<CaseFault, string> = {
  deprecated: 'Its description says not to use it. Stop offering it, or correct the cases that expect it.',
  unanswered:
    'The agent asked a question first, and nobody answered. If that is right, give those cases answers; their look-ups may need results too.',
};

export const AMBIGUITY_ADVICE = 'Say in the description which reading is meant.';

export const NULL_ADVICE =
  'Let it be null, and treat null as left out: models often send null for an optional parameter.';

export function parameterName(pointer: string | undefined): string {
  if (!pointer) return 'An argument';
  return code(fromPointer(pointer).reduce((name, step) => (step === '*' ? `${name}[]` : `${name}.${step}`)));
}

/** The one value that all share. */
function common<T>(values: readonly T[]): T | undefined {
  return new Set(values).size === 1 ? values[0] : undefined;
}

function eventOf({ kind, tool, called, parameter }: Problem & { tool: string }, all: readonly Problem[]): string {
  const name = parameterName(parameter);
  const sent = common(all.map(({ actual }) => (actual === undefined ? undefined : literal(actual))));
  switch (kind) {
    case 'unwanted-call':
      return `${code(tool)} was called`;
    case 'no-call':
      return `${code(tool)} was not called`;
    case 'unknown-tool':
      return `${code(called ?? '')}, which does not exist, was called instead of ${code(tool)}`;
    case 'wrong-count': {
      const isSurplus = common(all.map(({ call }) => call !== undefined));
      if (isSurplus === undefined) return `${code(tool)} was called too often or too seldom`;
      return `A call to ${code(tool)} was ${isSurplus ? 'surplus' : 'missing'}`;
    }
    case 'wrong-tool':
      return `${code(called ?? '')} was chosen instead of ${code(tool)}`;
    case 'malformed':
      return `The arguments of ${code(tool)} could not be read`;
    case 'unknown-parameter':
      return `${name}, which is not declared, was sent`;
    case 'missing-required':
      return `${name} is required, and was left out`;
    case 'type-coercion': {
      const type = common(all.map(({ actual }) => jsonType(actual ?? null)));
      return `${name} was sent as ${type ? TYPE_WORDS[type] : 'the wrong type'}`;
    }
    case 'schema-violation':
      return `${name} broke the schema${sent && parameter ? ` with ${sent}` : ''}`;
    case 'wrong-value':
      if (all.every(({ actual }) => actual === undefined)) return `${name} was asked for, and left out`;
      return `${name} had the wrong value${sent ? ` ${sent}` : ''}`;
    case 'skipped-step': {
      const steps = all.map(({ expected }) =>
        typeof expected === 'string' ? `calling ${code(expected)}` : 'asking the user',
      );
      return `${code(tool)} was called without first ${listOf([...new Set(steps)], 'or')}`;
    }
  }
}

/** `all` holds one problem of the same tool, kind and place for each trial that had it. */
export function wordsForFailures(
  first: Problem & { tool: string },
  all: readonly Problem[],
  outOf: number,
  caseFault?: CaseFault,
): Words {
  const { kind, called } = first;
  const isChoice = called !== undefined || ['unwanted-call', 'no-call', 'wrong-count'].includes(kind);
  const which = kind === 'unwanted-call' ? ' where no call is right' : kind === 'no-call' ? ' that needed it' : '';
  return {
    text: `${eventOf(first, all)} in ${figure(all.length)} of ${plural(outOf, isChoice ? 'request' : 'call')}${which}`,
    advice: caseFault ? CASE_ADVICE[caseFault] : adviceOn(first),
  };
}

function adviceOn({ kind, expected }: Problem): string {
  if (kind !== 'skipped-step') return ADVICE[kind];
  const step = typeof expected === 'string' ? `${code(expected)} must be called` : 'the user must agree';
  return `Say in its description that ${step} first. If nothing demands that, correct the case.`;
}

export function wordsForTriedFirst({ expected, called, count, outOf }: TriedSibling): Words {
  return {
    text: `${code(called)} was tried first in ${figure(count)} of ${plural(outOf, 'request')} for ${code(expected)}`,
    advice: ADVICE['wrong-tool'],
  };
}

export function wordsForUnasked({ parameter, count, outOf, example }: Unasked): Words {
  const such = example === undefined ? '' : `, such as ${literal(example)}`;
  return {
    text: `${parameterName(parameter)} was added unasked in ${figure(count)} of ${plural(outOf, 'request')}${such}`,
    advice: 'If that does harm, say in its description when to leave it out.',
  };
}

export function wordsForAmbiguity({ tool, parameter, readings, by }: Ambiguity): Words {
  const [one, other] = readings.map((reading) => `“${truncate(reading, 300)}”`);
  return {
    text: `${parameter ? parameterName(parameter) : code(tool)} can be read in two ways: ${one}, or ${other} (model-judged, by ${by})`,
    advice: AMBIGUITY_ADVICE,
  };
}

export function wordsForFormat({ before, after, n }: Change, tool: string | undefined): Words {
  const [from, to] = [before, after].map((rate) => `${Math.round(rate * 100)}%`);
  const subject = tool === undefined ? 'The pass rate' : `The pass rate of ${code(tool)}`;
  return {
    text: `${subject} fell from ${from} to ${to} on ${plural(n, 'case')} when the definitions changed in form alone`,
    advice: 'Make the descriptions say outright what the model now infers from order or wording.',
  };
}
