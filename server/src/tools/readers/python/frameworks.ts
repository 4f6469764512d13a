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
}

const FASTMCP_HEADINGS =
  '(?:keyword |other )?(?:args|arguments|params|parameters)|(?:return|yield|raise|example|note|warning|reference)s?|' +
  'attributes|warns|attention|caution|danger|error|hint|important|see also|tip|todo';

const usual = { envelope: 'mcp' as const, nameKeys: ['name'], descriptionKey: 'description' };

export const FRAMEWORKS = {
  sdk: { ...usual, packages: /^mcp(?:_types)?\./, readsArgs: false, untyped: 'str' },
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
    packages: /^langchain\w*\./,
    nameKeys: ['name', 'name_or_callable'],
    readsArgs: { option: 'parse_docstring', preset: false },
    joinsLines: true,
    headings: 'args|returns|example',
    docstringWins: true,
    inline: true,
    annotatedText: true,
  },
  anthropic: { ...usual, packages: /^anthropic\./, envelope: 'anthropic', readsArgs: true },
  docstrings: { ...usual, packages: /^(?:pydantic_ai|smolagents|strands)\./, readsArgs: true },
} satisfies Record<string, Framework>;

export const EARLY_FASTMCP: Framework = { ...FRAMEWORKS.fastmcp, readsArgs: false, closed: false };

/** For a server whose class cannot be found. */
export const ANY_FRAMEWORK: Framework = { ...usual, packages: /^/, readsArgs: 'maybe' };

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
