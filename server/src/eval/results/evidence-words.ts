import { fromPointer, jsonType, type JsonType } from '../../base/json';
import { code, figure, literal, plural } from '../../base/text';
import type { Change } from './statistics/change';
import type { FailureKind, Problem } from '../verdicts/verdict';

/** Names and values stand in backticks. */
export interface Words {
  /** What happened and how often, with no full stop: "`limit` was sent as a string in 10 of 33 calls". */
  text: string;
  /** A sentence on what usually helps. */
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

const ADVICE: Record<FailureKind, string> = {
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
  'skipped-step': 'Say in its description what must be done or agreed first.',
};

function parameterName(pointer: string | undefined): string {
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
    case 'skipped-step':
      return `${code(tool)} was called before a step that must come first`;
  }
}

/** `all` holds one problem of the same tool, kind and place for each trial that had it. */
export function wordsForFailures(first: Problem & { tool: string }, all: readonly Problem[], outOf: number): Words {
  const { kind, called } = first;
  const isChoice = called !== undefined || ['unwanted-call', 'no-call', 'wrong-count'].includes(kind);
  const which = kind === 'unwanted-call' ? ' where no call is right' : kind === 'no-call' ? ' that needed it' : '';
  return {
    text: `${eventOf(first, all)} in ${figure(all.length)} of ${plural(outOf, isChoice ? 'request' : 'call')}${which}`,
    advice: ADVICE[kind],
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
