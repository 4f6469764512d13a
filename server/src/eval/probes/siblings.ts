import type { Risk } from '../../config/names';
import { isVerb } from '../../tools/side-effects/side-effect';
import { nameMeaning, textMeaning, WEAK } from '../../base/words/meaning';
import { firstSentence, proseOf } from '../../base/words/prose';
import { foldName, splitName, splitText, stem } from '../../base/words/words';
import type { ToolDefinition } from '../../tools/definition';
import { propertyNames, requiredNames } from '../../base/schema/schema';

/** The share of words below which the linter never finds two tools alike. */
const ALIKE = 0.25;
/** A tool that runs a program, or hands the task on, can do whatever another does. */
const RUNS = /^(?:run|exec|execute|eval|evaluate|执行)$/;
const PROGRAM = /^(?:commands?|cmd|code|script|sql|query|statement|function|expression|program|prompt|task)$/;
const DOES_ANYTHING = /^(?:shell|bash|python|interpreter|repl|sql|agent|subagent|delegate)$/;
const FINDS_ANYTHING = /^(?:web|webpage|internet|google)$/;
/** On a screen, one kind of input can stand for another: a form can be filled or typed into. */
const GIVES_INPUT = /^(?:type|fill|press|click|tap|select|input|paste)$/;

interface Reading {
  name: string;
  /** Undefined where its wording has no known verb, so that its side effect is a guess. */
  reads: boolean | undefined;
  /** What it does, with synonyms made one. */
  verb: string | undefined;
  /** What it does that to, by its name. */
  subject: string[];
  /** The words of its name and first sentence. */
  opening: Set<string>;
  text: Set<string>;
  required: string[];
  parameters: Set<string>;
  identifiers: Set<string>;
  givesInput: boolean;
  reach: 'anything' | 'any read' | undefined;
}

/** The words of a text that may be the name of a tool. A single word is one only in backticks or before "tool". */
export function identifiersIn(text: string): Set<string> {
  const found = text.match(/(?<=`)[\w.-]+(?=`)|\b\w+(?= tool\b)|\b\w+(?:[.-]\w+)+|\b\w*(?:_|[a-z][A-Z])\w*/g);
  return new Set(found);
}

const parameterKey = (name: string): string => stem(foldName(name));

function readingOf(tool: ToolDefinition, risk: Risk | undefined, namespace: number): Reading {
  const prose = proseOf(tool.description);
  const sentence = firstSentence(prose);
  const words = splitName(tool.name).slice(namespace);
  const [opener = ''] = splitText(sentence);
  const verb = [...words, opener, opener.replace(/s$/, '')].find(isVerb);
  const [meaning] = textMeaning(verb ?? '');
  const subject = [...nameMeaning(words.join('_'))].filter((word) => word !== meaning);
  const parameters = propertyNames(tool.parameters);
  const takesProgram = parameters.some((name) => PROGRAM.test(foldName(name)));
  const doesAnything = words.some((word) => DOES_ANYTHING.test(word) || RUNS.test(word)) || RUNS.test(verb ?? '');
  const findsAnything = words.some((word) => FINDS_ANYTHING.test(word));
  return {
    name: tool.name,
    reads: risk === 'read' || (verb === undefined ? undefined : false),
    verb: meaning,
    subject,
    opening: new Set([...subject, ...textMeaning(sentence)]),
    text: new Set([...textMeaning(prose)].filter((word) => !WEAK.has(word))),
    required: requiredNames(tool.parameters).map(parameterKey),
    parameters: new Set(parameters.map(parameterKey)),
    identifiers: identifiersIn(prose),
    givesInput: GIVES_INPUT.test(words[0] ?? ''),
    reach: doesAnything && takesProgram ? 'anything' : findsAnything ? 'any read' : undefined,
  };
}

function overlap(a: Set<string>, b: Set<string>): number {
  let shared = 0;
  for (const word of a) if (b.has(word)) shared++;
  return shared / (a.size + b.size - shared);
}

function doOpposites(a: Reading, b: Reading): boolean {
  if (a.reads !== undefined && b.reads !== undefined && a.reads !== b.reads) return true;
  return [a.verb, b.verb].sort().join() === [...textMeaning('create delete')].join();
}

/** Errs towards yes: a sibling taken away needlessly costs a distractor, and one left behind blames the model. */
function mayServe(sibling: Reading, tool: Reading): boolean {
  // One that points to the missing tool would also invite a call to it.
  if (sibling.identifiers.has(tool.name) || sibling.reach === 'anything') return true;
  if (doOpposites(sibling, tool)) return false;
  if (tool.identifiers.has(sibling.name) || tool.reach === 'anything') return true;
  if (sibling.reach === 'any read' && tool.reads !== false) return true;
  // Nothing says what it is limited to.
  if ([sibling, tool].some(({ text, subject }) => text.size === 0 || (subject.length === 0 && tool.reads))) return true;
  const speaksOf = (a: Reading, b: Reading): boolean => b.subject.some((word) => a.opening.has(word));
  const takesTheSame = tool.required.length > 0 && tool.required.every((name) => sibling.parameters.has(name));
  return (
    (sibling.givesInput && tool.givesInput) ||
    (takesTheSame && (tool.verb === undefined || sibling.verb === undefined)) ||
    speaksOf(sibling, tool) ||
    speaksOf(tool, sibling) ||
    overlap(sibling.text, tool.text) >= (takesTheSame ? ALIKE / 2 : ALIKE)
  );
}

/** For a tool's name, the names of the tools that might answer a request meant for it, its own among them. */
export function substitutesAmong(
  tools: readonly ToolDefinition[],
  risks: Record<string, Risk>,
): (name: string) => string[] {
  // A first word that all names share, such as `browser`, says nothing of any one.
  const [first = ''] = splitName(tools[0]?.name ?? '');
  const namespace = Number(!isVerb(first) && tools.every(({ name }) => splitName(name)[0] === first));
  const readings = tools.map((tool) => readingOf(tool, risks[tool.name], namespace));
  return (name) => {
    const own = readings.find((each) => each.name === name);
    return readings.filter((each) => own && (each === own || mayServe(each, own))).map((each) => each.name);
  };
}
