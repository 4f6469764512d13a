import { groupBy } from '../../../base/collections';
import { itemsOf, member, valueAt } from '../../../base/json';
import { code, figure, listOf } from '../../../base/text';
import { memberOf, valueOf } from '../../../base/syntax/tree';
import type { EnvelopeId } from '../../../tools/envelopes';
import { propertyNames, requiredNames } from '../../../base/schema/schema';
import type { ToolList } from '../../../tools/toolset';
import { removeFix, setFix } from '../../fixes';
import type { ListCheck, TextCheck, ToolCheck } from '../limit';

/** Only tools that are written in one list are sent as they stand. */
export const mixedEnvelopes: ListCheck = (tools) =>
  [...groupBy(tools, (tool) => tool.list).values()].flatMap((list) => (list[0]?.code ? [] : [...strangersIn(list)]));

const strangersIn: ListCheck = function* (tools) {
  const first = tools[0]?.spec.envelope;
  if (tools.every((tool) => tool.spec.envelope === first)) return;
  // Nothing but an upper-case type tells these two apart.
  const shapeOf = (id: EnvelopeId): EnvelopeId => (id === 'gemini' ? 'openai-function' : id);
  const [usual = [], ...others] = [...groupBy(tools, (tool) => shapeOf(tool.spec.envelope.id)).values()].sort(
    (a, b) => b.length - a.length,
  );
  for (const tool of others.flat()) {
    const label = usual[0]?.spec.envelope.label ?? '';
    yield {
      tool,
      path: [],
      message: `This tool is written for ${tool.spec.envelope.label}, and a list for ${label} takes only its own shape. Rewrite it like the others.`,
    };
  }
};

export function schemaNeeded(envelope: EnvelopeId): ToolCheck {
  return function* ({ spec }) {
    if (spec.envelope.id !== envelope || spec.parameters !== undefined) return;
    const empty = { type: 'object', properties: {} };
    const fixes = spec.schemaPath.length === 1 ? [setFix(spec.schemaPath, empty)] : [];
    yield {
      path: [],
      message: `A tool without ${code(spec.schemaPath.join('.'))}`,
      cure: 'If it takes no arguments, give it an object with no properties.',
      fixes,
    };
  };
}

export const chatToolType: ToolCheck = function* ({ spec }) {
  if (spec.envelope.id === 'openai-chat' && spec.entry.type === undefined) {
    yield { path: [], message: 'A tool without `"type": "function"`', cure: 'Add it beside `function`.' };
  }
};

export const emptyDescription: ToolCheck = function* ({ spec }) {
  if (spec.description === '')
    yield {
      path: ['description'],
      message: 'An empty description',
      cure: 'Say what the tool does and when to use it.',
    };
};

export const deferredAndCached: ToolCheck = function* ({ spec: { fields } }) {
  if (fields.defer_loading !== true || !fields.cache_control) return;
  const path = ['cache_control'];
  yield {
    path,
    part: 'key',
    message: '`cache_control` on a deferred tool',
    cure: 'Move it to a tool that is not deferred.',
    fixes: [removeFix(path)],
  };
};

/** The list's other entries count too: its search tool is one. Code may add that anywhere. */
export const allDeferred: ListCheck = function* (tools) {
  const [first] = tools;
  if (!first || first.code || !tools.every(({ spec }) => spec.fields.defer_loading === true)) return;
  const entries = itemsOf(valueAt(valueOf(first.list.root), first.list.path));
  if (entries.length === 0 || entries.some((entry) => member(entry, 'defer_loading') !== true)) return;
  yield {
    path: [],
    message: 'A list in which every tool is deferred',
    cure: 'Add a tool search tool, without `defer_loading`.',
  };
};

export const bothGeminiSchemas: ToolCheck = function* ({ spec: { fields } }) {
  if (fields.parameters === undefined || fields.parametersJsonSchema === undefined) return;
  const path = ['parametersJsonSchema'];
  yield {
    path,
    part: 'key',
    message: '`parametersJsonSchema` beside `parameters`',
    cure: 'Keep one of them.',
    fixes: [removeFix(path)],
  };
};

export const vscodeFields: ToolCheck = function* ({ spec: { envelope, fields, name } }) {
  if (envelope.id !== 'vscode') return;
  for (const key of ['displayName', 'modelDescription'].filter((each) => !fields[each])) {
    yield { path: [key], message: `A tool without ${code(key)}`, cure: 'Add it, or the tool is not registered.' };
  }
  if (fields.canBeReferencedInPrompt === true && !fields.toolReferenceName) {
    const fixes = [setFix(['toolReferenceName'], name)];
    yield {
      path: [],
      message: '`canBeReferencedInPrompt` without `toolReferenceName`',
      cure: 'Add the name that users type after #.',
      fixes,
    };
  }
};

/** VS Code lets an extension with this proposed API use its prefixes. Copilot's own manifest is one. */
function mayUseReservedPrefix({ root }: ToolList): boolean {
  const proposals = memberOf(root, 'enabledApiProposals')?.value;
  const hasProposal = proposals && JSON.stringify(valueOf(proposals)).includes('chatParticipantPrivate');
  return hasProposal === true || memberOf(root, 'name')?.value.value === 'copilot-chat';
}

export const reservedPrefix: ListCheck = function* (tools) {
  const isReserved = (name: unknown): boolean => typeof name === 'string' && /^(copilot|vscode)_/.test(name);
  const cure = 'Those prefixes are reserved; use one of your own.';
  if (tools[0] && mayUseReservedPrefix(tools[0].list)) return;
  for (const tool of tools) {
    if (isReserved(tool.spec.name))
      yield { tool, path: ['name'], message: 'A name that starts with `copilot_` or `vscode_`', cure };
    const tag = itemsOf(tool.spec.fields.tags).findIndex(isReserved);
    if (tag >= 0) yield { tool, path: ['tags', tag], message: 'A tag that starts with `copilot_` or `vscode_`', cure };
  }
};

export const strictOmitted: ToolCheck = function* ({ spec, root = {} }) {
  if (spec.envelope.id !== 'openai-responses' || typeof spec.fields.strict === 'boolean') return;
  const optional = propertyNames(root).filter((name) => !requiredNames(root).includes(name));
  if (optional.length === 0) return;
  const message = `Without \`strict\`, OpenAI's Responses API makes this tool strict, and the model then fills the optional ${listOf(optional.map(code))} with "" or 0. Set \`strict\` to false.`;
  yield { path: [], message, fixes: [setFix(['strict'], false)] };
};

export function descriptionLength(max: number, consequence: string): ToolCheck {
  return function* ({ spec: { description = '' } }) {
    if (description.length <= max) return;
    yield {
      path: ['description'],
      part: 'key',
      message: `This description has ${figure(description.length)} characters, and ${consequence} ${figure(max)}. Shorten it, or put what matters first.`,
    };
  };
}

export function instructionsLength(max: number, consequence: string): TextCheck {
  return function* ({ length }) {
    if (length <= max) return;
    yield {
      path: [],
      message: `These instructions have ${figure(length)} characters, and ${consequence} ${figure(max)}. Shorten them, or put what matters first.`,
    };
  };
}

export function toolCount(max: number, appliesTo: (envelope: EnvelopeId) => boolean = () => true): ListCheck {
  return function* (tools) {
    if (tools.length <= max || !tools.every((tool) => appliesTo(tool.spec.envelope.id))) return;
    yield {
      path: [],
      message: `A list of ${figure(tools.length)} tools`,
      cure: `Offer at most ${max} in one request.`,
    };
  };
}

export function cursorToolCount(max: number): ListCheck {
  return function* (tools) {
    if (tools.length > max)
      yield {
        path: [],
        message: `Cursor warns its users above ${max} tools, and this list has ${figure(tools.length)}. Let them turn groups of tools off.`,
      };
  };
}
