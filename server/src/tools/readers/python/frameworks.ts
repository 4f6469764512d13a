import { createHash } from 'node:crypto';
import type { EnvelopeId } from '../../envelopes';
import { lineageOf } from './classes';
import type { PythonEvaluator } from './evaluate';
import type { SchemaStyle } from './schema';
import type { StaticPythonValue } from './values';

/** How a framework makes a tool of a function. */
export interface Framework extends SchemaStyle {
  packages: RegExp;
  envelope: EnvelopeId;
  nameKeys: string[];
  descriptionKey: string;
  /**
   * Whether a docstring's `Args:` become the descriptions of the parameters: `maybe` where that cannot be
   * told, or else the option that decides it, with its default.
   */
  readsArgs: boolean | 'maybe' | { option: string; preset: boolean };
  /** A pattern for the headings at which the description ends, where a docstring is parsed. By default, any. */
  headings?: string;
  /** Whether the lines of a parsed docstring are joined by spaces. */
  joinsLines?: boolean;
  /** Whether the schema forbids further parameters. */
  closed?: boolean;
  /** The option that turns strict mode off. */
  strictKey?: string;
  /** The options that may be given by position, after the function. By default, the name. */
  positions?: string[];
  /** The options that give a schema in place of the signature. */
  schemaKeys?: string[];
  /** Whether such a schema may be a dict of a type for each name. */
  mapsTypes?: boolean;
  /** The names of the parameters that it fills in itself. */
  injects?: string[];
  /** Whether it sends no defaults, and if it marks their parameters `nullable` instead. */
  dropsDefaults?: true | 'nullable';
  /** Whether it lists `*args` and `**kwargs` as required parameters. */
  listsSplats?: boolean;
  /** The name that it sends for the one that is written. */
  spell?: (name: string) => string;
}

const FASTMCP_HEADINGS =
  '(?:keyword |other )?(?:args|arguments|params|parameters)|(?:return|yield|raise|example|note|warning|reference)s?|' +
  'attributes|warns|attention|caution|danger|error|hint|important|see also|tip|todo';

/** CrewAI's tools have titles for names, which it sends in snake case, and cuts to 64 characters with a digest. */
function crewName(name: string): string {
  const words = name
    .normalize('NFKD')
    .replaceAll(/\P{ASCII}/gu, '')
    .replaceAll(/(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g, ' ')
    .replaceAll(/["']/g, '')
    .toLowerCase()
    .match(/[a-z\d]+/g);
  const sent = words?.join('_').replace(/^\d/, '_$&') ?? name;
  if (sent.length <= 64) return sent;
  return `${sent.slice(0, 55).replace(/_$/, '')}_${createHash('sha256').update(sent).digest('hex').slice(0, 8)}`;
}

const usual = { envelope: 'mcp' as const, nameKeys: ['name'], descriptionKey: 'description' };

export const FRAMEWORKS = {
  sdk: { ...usual, packages: /^mcp(?:_types)?\./, readsArgs: false, untyped: 'str', listsSplats: true },
  fastmcp: {
    ...usual,
    packages: /^fastmcp(?:\.|$)/,
    readsArgs: true,
    closed: true,
    headings: FASTMCP_HEADINGS,
    inline: true,
    annotatedText: true,
  },
  agents: {
    packages: /^agents(?:\.|$)/,
    envelope: 'openai-responses',
    nameKeys: ['name_override'],
    descriptionKey: 'description_override',
    readsArgs: { option: 'use_docstring_info', preset: true },
    strictKey: 'strict_mode',
    docstringWins: true,
    annotatedText: true,
  },
  langchain: {
    ...usual,
    packages: /^lang(?:chain\w*|graph)\./,
    schemaKeys: ['args_schema'],
    injects: ['run_manager', 'callbacks'],
    nameKeys: ['name', 'name_or_callable'],
    readsArgs: { option: 'parse_docstring', preset: false },
    joinsLines: true,
    headings: 'args|returns|example',
    docstringWins: true,
    inline: true,
    annotatedText: true,
  },
  anthropic: { ...usual, packages: /^anthropic\./, envelope: 'anthropic', readsArgs: true },
  claudeAgent: {
    ...usual,
    packages: /^claude_(?:agent|code)_sdk\./,
    readsArgs: false,
    positions: ['name', 'description', 'input_schema'],
    schemaKeys: ['input_schema'],
    mapsTypes: true,
    inline: true,
  },
  pydanticAi: { ...usual, packages: /^pydantic_ai\./, readsArgs: true, closed: true },
  smolagents: { ...usual, packages: /^smolagents\./, readsArgs: true, docstringWins: true, dropsDefaults: 'nullable' },
  strands: { ...usual, packages: /^strands\./, readsArgs: true },
  google: {
    ...usual,
    packages: /^google\.(?:adk|genai|generativeai)\./,
    readsArgs: false,
    injects: ['tool_context', 'input_stream'],
  },
  autogen: {
    ...usual,
    packages: /^autogen\w*\./,
    readsArgs: false,
    closed: true,
    annotatedText: true,
    positions: ['description', 'name'],
    injects: ['cancellation_token'],
  },
  llamaIndex: {
    ...usual,
    packages: /^llama_index\./,
    readsArgs: false,
    annotatedText: true,
    positions: ['name', 'description'],
    schemaKeys: ['fn_schema'],
  },
  crewai: {
    ...usual,
    packages: /^crewai(?:_tools)?\./,
    readsArgs: false,
    schemaKeys: ['args_schema'],
    spell: crewName,
  },
  agno: {
    ...usual,
    packages: /^(?:agno|phi)\./,
    readsArgs: true,
    docstringWins: true,
    dropsDefaults: true,
    injects: ['agent', 'team', 'run_context'],
  },
  semanticKernel: {
    ...usual,
    packages: /^semantic_kernel\./,
    readsArgs: false,
    annotatedText: true,
    injects: ['kernel', 'arguments'],
  },
} satisfies Record<string, Framework>;

/** `bind_tools` parses the docstring of a plain function. */
export const BOUND_TO_LANGCHAIN: Framework = { ...FRAMEWORKS.langchain, readsArgs: true };

export const EARLY_FASTMCP: Framework = { ...FRAMEWORKS.fastmcp, readsArgs: false, closed: false };

/** For a server whose class cannot be found. */
export const ANY_FRAMEWORK: Framework = { ...usual, packages: /^/, readsArgs: 'maybe', annotatedText: 'maybe' };

export const frameworkNamed = (name: string): Framework | undefined =>
  Object.values<Framework>(FRAMEWORKS).find(({ packages }) => packages.test(name));

/** The framework that a server, class or function comes from. */
export function frameworkOf(evaluator: PythonEvaluator, value: StaticPythonValue): Framework | undefined {
  switch (value.kind) {
    case 'external':
      return frameworkNamed(value.name);
    case 'call':
      return frameworkOf(evaluator, value.callee);
    case 'generic':
    case 'attribute':
      return frameworkOf(evaluator, value.base);
    case 'class':
      return lineageOf(evaluator, value).bases.map(frameworkNamed).find(Boolean);
    default:
      return undefined;
  }
}
