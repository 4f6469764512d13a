import { groupBy } from '../../base/collections';
import { fromPointer, isObject, toPointer, valueAt, type Json, type JsonObject, type Path } from '../../base/json';
import { plural, truncate } from '../../base/text';
import { systemPrompt } from '../cases/case';
import type { RouteStep } from '../results/route';
import { userTextOf } from '../drafting/brief';
import { objectOf } from '../drafting/prompt';
import { section } from '../drafting/shown';
import { draftingSettings } from '../drafting/reply';
import type { ModelRequest } from '../../models/model';
import { argumentName, COMBINATORS, declarationOf, typesOf } from '../../base/schema/schema';
import type { Failure } from './failures';
import type { ImproveTask } from './task';

const MAX_FAILURES = 8;
const MAX_TEXT = 300;
/** Of the siblings that were tried first, and of the ambiguities. */
const MAX_SIGNS = 3;
const MAX_STEPS = 6;
const MAX_SYSTEM = 12_000;
/** In characters, of one description. */
const MAX_GROWTH = 300;
const MAX_REASON = 200;
const MAX_OPTIONS = 20;
const MAX_VALUE = 100;

/** Each edit is asked for by name and in its own way, or a small model would write one edit three times. */
export const APPROACHES = {
  brief: 'changes as few words as will do.',
  contrast: 'says what users want when they need this tool, and when to use another.',
  precise: 'says exactly what the tool gives, and the form of each value that it takes.',
};
export const MAX_CANDIDATES = Object.keys(APPROACHES).length;

const INSTRUCTIONS = `You improve the definition of a tool, so that an assistant makes fewer mistakes with it.

- Fix the cause of the mistakes for all such requests. Copy no request, and none of its values.
- Stay true to what the tool does, and claim nothing that another tool is for.
- Keep every warning word for word, such as that the tool is deprecated, cannot be undone or must not be used for something.
- Keep it short: add two sentences at most, since each word is paid for in every request.
- Add a schema keyword only if every valid value fits it.

Reply with JSON only: each edit under its name, with a short "reason", the tool's whole new "description", and any changes to "parameters". For a tool that books tables, was passed over for one that lists restaurants, and was sent times in words, it could be:
{"brief": {"reason": "It did not say that it reserves.", "description": "Reserve a table at a restaurant."}, "contrast": {"reason": "It sounded like the other tool.", "description": "Reserve a table when the user wants to eat somewhere. To only find a restaurant, use list_restaurants."}, "precise": {"reason": "The form of the time was not given.", "description": "Reserve a table, and get a booking number.", "parameters": {"time": {"description": "The time of arrival, as HH:MM."}}}}`;

/** Unbounded, a small model repeats itself until its reply is cut off. */
const textUpTo = (maxLength: number): JsonObject => ({ type: 'string', maxLength });
const descriptionAfter = (current: Json | undefined): JsonObject => textUpTo(roomAfter(current));

/** The length at which a new description counts as having run on. */
export function roomAfter(current: Json | undefined): number {
  return MAX_GROWTH + (typeof current === 'string' ? current.length : 0);
}

const FORMATS = ['date', 'date-time', 'time', 'email', 'uri', 'uuid'];

/** A parameter that the proposer may edit. */
interface EditableParameter {
  /** As people write it: `filter.limit`. */
  name: string;
  /** Into the tool's schema. */
  path: Path;
  /** The shape of each keyword that may be set. */
  keywords: Record<string, JsonObject>;
}

/** A constraint may be added and never changed: a looser schema would pass calls that the tool still refuses. */
function keywordsFor(schema: JsonObject): EditableParameter['keywords'] {
  const types = typesOf(schema);
  const isOpen = !['$ref', 'enum', 'const', ...COMBINATORS].some((keyword) => keyword in schema);
  const constraints = {
    ...(types.length === 0 && { type: { enum: ['string', 'integer', 'number', 'boolean', 'array', 'object'] } }),
    ...(types.join() === 'string' && {
      format: { enum: FORMATS },
      enum: { type: 'array', items: textUpTo(MAX_VALUE), maxItems: MAX_OPTIONS },
      pattern: textUpTo(MAX_VALUE),
    }),
    ...(types.some((type) => type === 'integer' || type === 'number') && {
      minimum: { type: 'number' },
      maximum: { type: 'number' },
    }),
  };
  const absent = Object.entries(constraints).filter(([keyword]) => isOpen && !(keyword in schema));
  return { description: descriptionAfter(schema.description), ...Object.fromEntries(absent) };
}

/** The parameter that an argument is declared by, or else its nearest declared parent. */
export function targetAt({ original: { parameters } }: ImproveTask, argument: Path): EditableParameter | undefined {
  const path = declarationOf(parameters, argument);
  const schema = valueAt(parameters, path);
  if (path.length === 0 || !isObject(schema)) return undefined;
  const length = argument.findIndex(
    (_, index) => toPointer(declarationOf(parameters, argument.slice(0, index + 1))) === toPointer(path),
  );
  return { name: argumentName(argument.slice(0, length + 1)), path, keywords: keywordsFor(schema) };
}

/** Of each refused call, the arguments that the server's message names, or else all of them. */
function refusedArguments({ original, serverErrors }: ImproveTask): { tool: string; parameter: string }[] {
  return serverErrors.slice(0, MAX_FAILURES).flatMap(({ message, args }) => {
    const sent = Object.keys(args);
    const named = sent.filter((name) => message.split(/[^\p{L}\p{N}_-]+/u).includes(name));
    return (named.length > 0 ? named : sent).map((name) => ({ tool: original.name, parameter: toPointer([name]) }));
  });
}

export function targetsAtFault(task: ImproveTask): EditableParameter[] {
  const targets = [
    ...task.failures.flatMap(({ problems }) => problems),
    ...task.ambiguities,
    ...refusedArguments(task),
  ].flatMap(({ tool, parameter = '' }) =>
    tool === task.original.name ? (targetAt(task, fromPointer(parameter)) ?? []) : [],
  );
  return [...groupBy(targets, ({ path }) => toPointer(path)).values()].flatMap(([first]) => first ?? []);
}

/** Takes from each kind of mistake in turn, so that a frequent one does not crowd out the rest. */
function variedFailures({ failures }: ImproveTask): Failure[] {
  const kinds = groupBy(failures, ({ problems: [first] }) => [first?.kind, first?.parameter, first?.called].join());
  return [...kinds.values()]
    .flatMap((same) => same.map((failure, turn) => ({ failure, turn })))
    .sort((a, b) => a.turn - b.turn)
    .slice(0, MAX_FAILURES)
    .map(({ failure }) => failure);
}

const quoted = (text: string): string => JSON.stringify(truncate(text, MAX_TEXT));

function stepLine(step: RouteStep): string {
  if (step.type === 'call')
    return `  The assistant called ${step.tool} ${truncate(step.arguments.replace(/\s+/g, ' '), MAX_TEXT)}`;
  return `  The ${step.type === 'words' ? 'assistant' : 'user'} said ${quoted(step.text)}`;
}

/** A route goes wrong at its end, so a long one loses its start. */
function failureLines({ testCase, problems, route }: Failure): string {
  const mistake = truncate(problems.map(({ message }) => message).join(' '), MAX_TEXT);
  return [`${quoted(userTextOf(testCase))}: ${mistake}`, ...route.slice(-MAX_STEPS).map(stepLine)].join('\n');
}

function signsOfMixUps({ triedFirst, ambiguities }: ImproveTask): string[] {
  return [
    ...section(
      'Tools that were tried before the right one:',
      triedFirst.slice(0, MAX_SIGNS).map(({ tried, meant, cases }) => {
        const [example = ''] = cases.map(userTextOf);
        return `${tried} before ${meant}, in ${plural(cases.length, 'request')} such as ${quoted(example)}`;
      }),
    ),
    ...section(
      'A reviewer could read the definitions in two ways:',
      ambiguities.slice(0, MAX_SIGNS).map(({ tool, parameter, request, readings }) => {
        const place = parameter ? `${argumentName(fromPointer(parameter))} of ${tool}` : tool;
        return `${place}, for ${quoted(request)}: ${readings.map(quoted).join(' or ')}`;
      }),
    ),
  ];
}

function replySchema(task: ImproveTask): JsonObject {
  const targets = targetsAtFault(task).map(({ name, keywords }): [string, JsonObject] => [
    name,
    { type: 'object', properties: keywords, required: ['description'] },
  ]);
  const members: [string, JsonObject][] = [
    ['reason', textUpTo(MAX_REASON)],
    ['description', descriptionAfter(task.original.description)],
  ];
  if (targets.length > 0) members.push(['parameters', objectOf(targets)]);
  return objectOf(Object.keys(APPROACHES).map((name) => [name, objectOf(members)]));
}

/** What changes between rounds comes last, so that a prompt cache holds the rest. */
export function proposalRequest(task: ImproveTask, refusals: readonly string[] = []): ModelRequest {
  const { name, description, parameters } = task.original;
  const system = systemPrompt(task.subject.agent);
  const content = [
    `The tool to improve:\n${JSON.stringify({ name, description, parameters })}`,
    ...(system
      ? [`The assistant's system prompt, which stays as it is:\n"""\n${system.slice(0, MAX_SYSTEM)}\n"""`]
      : []),
    ...section(
      'Tools that it may be mixed up with, which stay as they are:',
      task.rivals.map((rival) => `${rival.name}: ${truncate(rival.description ?? '', MAX_TEXT)}`),
    ),
    ...section('The mistakes, each after what the user asked:', variedFailures(task).map(failureLines)),
    ...section(
      'Calls that fit the definition, and that its server refused:',
      task.serverErrors
        .slice(0, MAX_FAILURES)
        .map(
          ({ message, count, args }) =>
            `${quoted(message)}, to ${plural(count, 'call')} such as ${truncate(JSON.stringify(args), MAX_TEXT)}`,
        ),
    ),
    ...signsOfMixUps(task),
    ...section(
      'What may be set under "parameters":',
      targetsAtFault(task).map((target) => `${target.name}: ${Object.keys(target.keywords).join(', ')}`),
    ),
    ...section(
      `Propose ${MAX_CANDIDATES} different edits to ${name}, in the language of its definition. With each, the assistant should get such requests right.`,
      Object.entries(APPROACHES).map(([approach, how]) => `${approach}: ${how}`),
    ),
    ...section('Earlier edits were refused:', refusals),
  ].join('\n\n');
  return {
    system: INSTRUCTIONS,
    messages: [{ role: 'user', content }],
    tools: [],
    settings: draftingSettings(task.subject.agent),
    replySchema: replySchema(task),
  };
}
