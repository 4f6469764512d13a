import { memoize } from '../../../base/collections';
import { code, didYouMean } from '../../../base/text';
import { jsonSchemaOf } from '../../../tools/portable';
import { isObject } from '../../../base/json';
import { admitsName, argumentFacets, walkSchema } from '../../../base/schema/schema';
import type { Tool, ToolPath, ToolSpec } from '../../../tools/toolset';
import type { Report, Rule, ToolsetReport } from '../../rule';
import { isVerb } from '../../../tools/side-effects/side-effect';
import { argumentsIn } from '../../../base/words/calls';
import { isFreeForm, parametersOf, passagesOf, vocabularyOf } from '../../text/parameters';
import { around } from '../../../base/words/prose';
import { foldName, splitName } from '../../../base/words/words';
import { mayHaveMoreParameters } from '../../unknowns';

interface Mention {
  /** `name` where only its spelling can show what it is. */
  kind: 'tool' | 'parameter' | 'name';
  name: string;
  path: ToolPath;
  /** The other identifiers of its sentence. */
  beside: string[];
  /** The wording suggests, but does not say, what kind of thing it is. */
  isImplied: boolean;
}

/** A quoted word, or one that only code would spell so. */
const IDENTIFIER =
  /[`'"]([A-Za-z][\w-]{1,63})(?:\(\))?[`'"]|(?<![\w./@$:<{-])([a-z][a-z\d]{0,30}(?:_[a-z\d]|[A-Z][a-z])\w{0,50})(?![\w/(-]|\.\w)/g;
const MAY_HOLD_IDENTIFIER = /[`'"_]|[a-z\d][A-Z]/;
const TOOL_BEFORE = /\b(?:call|calling|invoke|tool)\s$|调用\s?$/i;
const TOOL_AFTER = /^ tool\b|^\s?工具/i;
const TOOL_IMPLIED =
  /\b(?:use|using|see|try|via|with|from|by|run|after|before|prefer)(?: the)? $|(?:使用|通过|改用)\s?$/i;
const PARAMETER_BEFORE = /\b(?:parameter|argument|param) $|参数\s?$/i;
const PARAMETER_AFTER = /^ (?:parameter|argument|param)\b|^\s?参数/i;
const PARAMETER_IMPLIED =
  /\b(?:set|pass|provide|specify|supply|give|requires?|together with|combined with)(?: the| an?)? $|(?:传入|设置|提供)\s?$/i;
const ENDS_PHRASE = /^(?:$|[,;=)，]| (?:to|as|if|when|and|or|is|instead)\b)/;
const IS_SET = /^ is (?:set|given|provided|specified|omitted|true|false)\b/;
const ELSEWHERE =
  /\b(?:e\.g|example|such as|like|returns?|returned|response|output|url|query string|header|not|no|never)\b|例如|返回/i;
const ARGS_SECTION = /^[ \t]*(?:Args|Arguments|Parameters):[ \t]*\r?\n((?:[ \t]*\S.*(?:\r?\n|$)){1,60})/m;

/** Frameworks pass these to the function themselves, so a docstring has them and the schema does not. */
const INJECTED =
  /^(?:self|cls|ctx|(?:\w+_)?context|config|state|store|runtime|wrapper|run_manager|tool_call_id|args|kwargs)$/;

function documentedArguments(text: string): string[] {
  const section =
    ARGS_SECTION.exec(text)?.[1]?.split(/^[ \t]*(?:Returns?|Raises|Examples?|Notes?|Yields):/m, 1)[0] ?? '';
  const entries = [...section.matchAll(/^([ \t]*)(?:[-*] )?`?([a-z]\w{0,63})`?(?: \([^)\n]{0,60}\))?:/gm)];
  return entries
    .filter((entry) => entry[1] === entries[0]?.[1])
    .map((entry) => entry[2] ?? '')
    .filter((name) => !INJECTED.test(name));
}

function kindOf(
  name: string,
  written: string,
  before: string,
  after: string,
): Pick<Mention, 'kind' | 'isImplied'> | undefined {
  const words = splitName(name);
  const isCompound = words.length > 1;
  if (TOOL_AFTER.test(after) || (isCompound && TOOL_BEFORE.test(before))) return { kind: 'tool', isImplied: false };
  if (ELSEWHERE.test(before)) return undefined;
  if (PARAMETER_AFTER.test(after) || PARAMETER_BEFORE.test(before)) return { kind: 'parameter', isImplied: false };
  if (isCompound && TOOL_IMPLIED.test(before) && words.slice(0, 2).some(isVerb))
    return { kind: 'tool', isImplied: !/^ (?:instead|first|to)\b|^\s?(?:获取|查询)/.test(after) };
  const isCode = written.startsWith('`') ? !after.startsWith(' from') : written === name && ENDS_PHRASE.test(after);
  if (isCode && (IS_SET.test(after) || PARAMETER_IMPLIED.test(before)) && !/^(?:true|false|null|none)$/i.test(name))
    // "When `hasMore` is true" may as well speak of the result.
    return { kind: 'parameter', isImplied: !isCompound || /^ is (?:true|false)/.test(after) };
  return words.length > 2 && words.slice(1, 3).some(isVerb) ? { kind: 'name', isImplied: false } : undefined;
}

/** What a tool's texts name that its own schema does not have. */
const mentionsOf = memoize((spec: ToolSpec): Mention[] => {
  const mentions = new Map<string, Mention>();
  const known = vocabularyOf(spec);
  const { outputSchema } = spec.fields;
  const returned = new Set(isObject(outputSchema) ? walkSchema(outputSchema).map(({ name }) => name) : []);
  for (const { text, path, parameter } of passagesOf(spec)) {
    // The keys of a free-form object, and the words of a language that a string holds, are not in the schema.
    const holdsOtherNames = parameter !== undefined && isFreeForm(parameter);
    for (const match of MAY_HOLD_IDENTIFIER.test(text) ? text.matchAll(IDENTIFIER) : []) {
      const name = match[1] ?? match[2] ?? '';
      if (
        known.has(name) ||
        returned.has(name) ||
        name === spec.name ||
        (mentions.get(name)?.kind ?? 'name') !== 'name'
      )
        continue;
      const [before, rest] = around(text, match.index);
      const kind = kindOf(name, match[0], before, rest.slice(match[0].length));
      if (!kind || (kind.kind === 'parameter' && (holdsOtherNames || (parameter && kind.isImplied)))) continue;
      const beside = (before + rest).match(/[\w-]+/g) ?? [];
      mentions.set(name, {
        ...kind,
        name,
        path,
        beside: beside.filter((word) => word !== spec.name && splitName(word).length > 1),
      });
    }
    if (parameter) continue;
    for (const name of documentedArguments(text))
      if (!known.has(name)) mentions.set(name, { kind: 'parameter', name, path, beside: [], isImplied: false });
  }
  // VS Code offers the tools of the host and of other extensions beside these, under names of its own.
  return [...mentions.values()].filter(({ kind }) => kind === 'parameter' || spec.envelope.id !== 'vscode');
});

/** A tool's name with and without its namespaces, which descriptions often leave out. */
const aliasesOf = memoize(({ name }: ToolSpec): string[] => {
  const words = splitName(name);
  return words.slice(0, 3).map((_, start) => words.slice(start).join(''));
});

const aliasesAmong = memoize((tools: readonly Tool[]) => new Set(tools.flatMap(({ spec }) => aliasesOf(spec))));

const unprefixed = (name: string): string => foldName(name.split('__').at(-1) ?? name);

const callsOf = memoize((spec: ToolSpec) =>
  passagesOf(spec)
    .filter(({ text }) => text.includes('('))
    .flatMap(({ text, path }) =>
      argumentsIn(text)
        .filter(({ within, isKeyword, name }) => within.length === 0 && (isKeyword || name.includes('_')))
        .map((argument) => ({ ...argument, path })),
    ),
);

function noParameter(spec: ToolSpec, name: string): string {
  const names = parametersOf(spec).map((each) => each.name);
  return `${code(spec.name)} has no parameter ${code(name)}.${didYouMean(name, names)}`;
}

/** Arguments that a description passes to a tool of the list, which does not take them. */
function* unknownArguments(tools: readonly Tool[]): Iterable<ToolsetReport> {
  let byName: Map<string, ToolSpec> | undefined;
  for (const tool of tools) {
    const said = new Set<string>();
    for (const { callee, name, path, isKeyword } of callsOf(tool.spec)) {
      const spec = (byName ??= new Map(tools.map((each) => [each.spec.name, each.spec]))).get(callee);
      if (!spec || mayHaveMoreParameters(spec) || admitsName(argumentFacets(jsonSchemaOf(spec) ?? {}, []), name))
        continue;
      const message = noParameter(spec, name);
      if (!said.has(message)) yield { tool, path, message, ...(!isKeyword && { severity: 'info' }) };
      said.add(message);
    }
  }
}

/** Whether a name starts as most of the tools' names do. */
function isNamedLikeTools(name: string, tools: readonly Tool[]): boolean {
  const [prefix] = splitName(name);
  const alike = tools.filter(({ spec }) => splitName(spec.name)[0] === prefix).length;
  return alike > tools.length / 2;
}

const noTool = (name: string): string =>
  `There is no tool ${code(name)} in this list, so the model may call one that it does not have.`;

/** Instructions set a server's tools against those of the host and of other servers. */
const SOMEONE_ELSES =
  /\b(?:instead of|rather than|over|than|not|never|don't|avoid|built-?in|native|other|another|if available|host|client)\b|不要|而不是|内置/i;

/** Only names that code would spell so: a plain or capitalised word, such as `Bash`, is as likely a tool of the host. */
function* checkInstructions(text: string, known: readonly Tool[]): Iterable<Report> {
  if (known.length === 0) return;
  const said = new Set<string>();
  for (const match of text.matchAll(IDENTIFIER)) {
    const name = match[1] ?? match[2] ?? '';
    if (said.has(name) || !/^[a-z]/.test(name) || splitName(name).length < 2) continue;
    if (aliasesAmong(known).has(unprefixed(name))) continue;
    const [before, rest] = around(text, match.index);
    const mention = kindOf(name, match[0], before, rest.slice(match[0].length));
    if (!mention || mention.kind === 'parameter' || SOMEONE_ELSES.test(before)) continue;
    if (mention.kind === 'name' && !isNamedLikeTools(name, known)) continue;
    if (known.some(({ spec }) => vocabularyOf(spec).has(name))) continue;
    const hint = didYouMean(
      name,
      known.map(({ spec }) => spec.name),
    );
    // A server may register tools of other packages, which were not read. So in code only a near miss counts.
    const isInCode = known.some((tool) => tool.code);
    if (isInCode && !hint) continue;
    said.add(name);
    const isDoubtful = mention.isImplied || isInCode;
    yield { path: [], message: noTool(name) + hint, ...(isDoubtful && { severity: 'info' }) };
  }
}

export const unknownMention: Rule = {
  id: 'unknown-mention',
  severity: 'warning',
  summary: 'A description that names a parameter or tool that does not exist.',
  checkInstructions: (text, _, known) => checkInstructions(text, known),
  *checkToolset(tools, _, known) {
    yield* unknownArguments(tools);
    const isTool = (name: string): boolean => aliasesAmong(known).has(unprefixed(name));
    for (const tool of tools) {
      for (const { kind, name, path, beside, isImplied } of mentionsOf(tool.spec)) {
        const isParameter = kind === 'parameter';
        // A lone tool's siblings are in other files, and a sentence about another tool may name its parameters.
        if (isTool(name) || (isParameter ? beside.some(isTool) : known.length === 1)) continue;
        if (isParameter && mayHaveMoreParameters(tool.spec)) continue;
        if (kind === 'name' && !isNamedLikeTools(name, known)) continue;
        if (!isParameter && known.some(({ spec }) => vocabularyOf(spec).has(name))) continue;
        // The name may be a key of a free-form object. Code may have further tools, in files that were not given or
        // under names that are computed.
        const isDoubtful =
          isImplied || (isParameter ? parametersOf(tool.spec).some(isFreeForm) : tool.code !== undefined);
        const message = isParameter ? noParameter(tool.spec, name) : noTool(name);
        yield { tool, path, message, ...(isDoubtful && { severity: 'info' }) };
      }
    }
  },
};
