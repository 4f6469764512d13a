import { MarkupKind, type Hover } from 'vscode-languageserver-types';
import { plural, truncate } from '../../base/text';
import { CONFIG_FILE } from '../../config/project';
import { settingsFor } from '../../lint/settings';
import { sideEffectOf } from '../../tools/side-effects/side-effect';
import { facetsOf, type SchemaNode } from '../../base/schema/schema';
import { estimateTokens, tokensOf } from '../../tools/tokens';
import type { Tool } from '../../tools/toolset';
import type { Workspace } from '../workspace';
import { schemaOf, type Reference } from './reference';
import { signatureParameters, parameterText, signatureOf, typeText } from './signature';

const MAX_TEXT = 2000;
const SOURCES = {
  config: `set in ${CONFIG_FILE}`,
  annotations: 'from its annotations',
  wording: 'judged from its wording',
};
const CONSTRAINT = /^(?:format|pattern|multipleOf|uniqueItems|(?:min|max)[a-zA-Z]+|exclusiveM(?:in|ax)imum)$/;

/** Markdown that shows exactly this text. */
function escaped(text: string): string {
  return truncate(text, MAX_TEXT)
    .replace(/[!-/:-@[-`{-~]/g, '\\$&')
    .replace(/^[ \t]+/gm, '');
}

function fenced(code: string): string {
  const shown = truncate(code, MAX_TEXT);
  const fence = '`'.repeat(Math.max(2, ...(shown.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  return `${fence}typescript\n${shown}\n${fence}`;
}

const about = (tokens: number): string => `About ${plural(tokens, 'token')}`;

function aboutTool(workspace: Workspace, tool: Tool): string[] {
  const { spec, list } = tool;
  const { risks } = settingsFor(workspace.projectOf(list.source.path), list.source.path);
  const { risk, from } = sideEffectOf(spec, risks.get(spec.name));
  const { name, description } = spec;
  return [
    fenced(signatureOf(name, schemaOf(tool))),
    escaped(description ?? ''),
    spec.unknown ? 'Partial: some of this definition is known only when the code runs.' : '',
    `${about(tokensOf(spec))} · Side effect: **${risk}**, ${SOURCES[from]}`,
  ];
}

function aboutParameter(tool: Tool, node: SchemaNode): string[] {
  const root = schemaOf(tool);
  const facets = facetsOf(root, node).map(({ schema }) => schema);
  const parameter = node.parent && signatureParameters(root, node.parent.schema).find(({ name }) => name === node.name);
  const description = facets.map((facet) => facet.description).find((text) => typeof text === 'string');
  const constraints = Object.entries(node.schema)
    .filter(([keyword]) => CONSTRAINT.test(keyword))
    .map(([keyword, value]) => escaped(`${keyword} ${JSON.stringify(value)}`));
  return [
    fenced(parameter ? parameterText({ ...parameter, schema: node.schema }) : typeText(node.schema)),
    escaped(description ?? ''),
    [
      about(estimateTokens(JSON.stringify(node.schema))),
      ...(parameter ? [parameter.isRequired ? 'Required' : 'Optional'] : []),
      ...constraints,
    ].join(' · '),
  ];
}

export function hoverAt(workspace: Workspace, { source, token, tool, target }: Reference): Hover {
  const paragraphs = target ? aboutParameter(tool, target) : aboutTool(workspace, tool);
  return {
    contents: { kind: MarkupKind.Markdown, value: paragraphs.filter(Boolean).join('\n\n') },
    range: source.rangeOf(token),
  };
}
