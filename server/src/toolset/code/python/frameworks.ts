import type { EnvelopeId } from '../../envelopes';
import { lineageOf } from './classes';
import type { Evaluator } from './evaluate';
import type { SchemaStyle } from './schema';
import type { Value } from './values';

/** How a framework makes a tool of a function. */
export interface Framework extends SchemaStyle {
  packages: RegExp;
  envelope: EnvelopeId;
  nameKeys: string[];
  descriptionKey: string;
  /**
   * Whether a docstring's `Args:` become the descriptions of the parameters: `maybe` where that depends on the
   * version, or else the option that decides it, with its default.
   */
  readsArgs: boolean | 'maybe' | { option: string; preset: boolean };
  /** The option that turns strict mode off. */
  strictKey?: string;
}

const usual = { envelope: 'mcp' as const, nameKeys: ['name'], descriptionKey: 'description' };

export const FRAMEWORKS = {
  sdk: { ...usual, packages: /^mcp(?:\.|$)/, readsArgs: false },
  fastmcp: { ...usual, packages: /^fastmcp(?:\.|$)/, readsArgs: 'maybe', inline: true, annotatedText: true },
  agents: {
    packages: /^agents(?:\.|$)/,
    envelope: 'openai-responses',
    nameKeys: ['name_override'],
    descriptionKey: 'description_override',
    readsArgs: { option: 'use_docstring_info', preset: true },
    strictKey: 'strict_mode',
    annotatedText: true,
  },
  langchain: {
    ...usual,
    packages: /^langchain\w*\./,
    nameKeys: ['name', 'name_or_callable'],
    readsArgs: { option: 'parse_docstring', preset: false },
    inline: true,
    annotatedText: true,
  },
  anthropic: { ...usual, packages: /^anthropic\./, envelope: 'anthropic', readsArgs: true },
  docstrings: { ...usual, packages: /^(?:pydantic_ai|smolagents|strands)\./, readsArgs: true },
} satisfies Record<string, Framework>;

/** For a server whose class cannot be found. */
export const ANY_FRAMEWORK: Framework = { ...usual, packages: /^/, readsArgs: 'maybe' };

export const frameworkNamed = (name: string): Framework | undefined =>
  Object.values<Framework>(FRAMEWORKS).find(({ packages }) => packages.test(name));

/** The framework that a server, class or function comes from. */
export function frameworkOf(evaluator: Evaluator, value: Value): Framework | undefined {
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
