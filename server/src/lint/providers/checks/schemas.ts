import { isObject, type JsonObject } from '../../../base/json';
import { code, figure, literal } from '../../../base/text';
import { declaredDialect } from '../../../base/schema/dialects';
import { COMBINATORS, typesOf } from '../../../base/schema/schema';
import { automatic, removeFix, setFix } from '../../fixes';
import { at } from '../../rule';
import { eachNode, type ToolCheck } from '../limit';

const ROOT = { path: [] };

export const objectRoot: ToolCheck = function* ({ root: { type } = {} }) {
  if (type === undefined || (typeof type === 'string' && type.toLowerCase() === 'object')) return;
  yield {
    path: at(ROOT, 'type'),
    message: `A schema of type ${literal(type)}`,
    cure: 'Arguments are always an object, so make this a property of one.',
  };
};

export const rootType: ToolCheck = function* ({ root }) {
  if (!root || root.type !== undefined) return;
  // Arguments are an object in any case, so saying so changes nothing.
  const fixes = [automatic(setFix(at(ROOT, 'type'), 'object'))];
  yield { path: at(ROOT), message: 'A schema without `"type": "object"` at its root', cure: 'Add it.', fixes };
};

/** Copilot Chat puts an empty object in place of such a schema, which loses nothing if it was `{}`. */
export const rootTypeOfFilledSchema: ToolCheck = (tool) =>
  Object.keys(tool.root ?? {}).length > 0 ? rootType(tool) : [];

export const rootProperties: ToolCheck = function* ({ root }) {
  if (!root || !typesOf(root).includes('object') || root.properties !== undefined) return;
  const cure = 'Add `"properties": {}`, even if there are none.';
  yield {
    path: at(ROOT),
    message: 'A schema without `properties`',
    cure,
    fixes: [automatic(setFix(at(ROOT, 'properties'), {}))],
  };
};

export function rootKeywords(keywords: readonly string[]): ToolCheck {
  return function* ({ root = {} }) {
    for (const keyword of keywords.filter((each) => each in root)) {
      const cure = 'List all parameters under `properties`, and state the rule in the description.';
      yield {
        path: at(ROOT, keyword),
        part: 'key',
        message: `${code(keyword)} at the root of a schema`,
        cure,
        fixes: [removeFix(at(ROOT, keyword))],
      };
    }
  };
}

export const rootKeywordsDropped: ToolCheck = function* ({ root = {} }) {
  for (const keyword of [...COMBINATORS, 'not', 'if', 'then', 'else'].filter((each) => each in root)) {
    yield {
      path: at(ROOT, keyword),
      part: 'key',
      message: `Copilot Chat deletes ${code(keyword)} at the root, so its model never sees this rule. State it in the description.`,
    };
  }
};

export const arrayItems = eachNode((node, { spec }) => {
  if (node.schema.items !== undefined || !typesOf(node.schema).includes('array')) return undefined;
  const type = spec.envelope.id === 'gemini' && node.schema.type === 'ARRAY' ? 'STRING' : 'string';
  return {
    path: at(node),
    message: 'An array without `items`',
    cure: 'Say what its items are.',
    fixes: [setFix(at(node, 'items'), { type })],
  };
});

export function patternFeature(
  feature: RegExp,
  name: string,
  appliesTo: (envelope: string) => boolean = () => true,
): ToolCheck {
  return eachNode((node, { spec }) => {
    const { pattern } = node.schema;
    // An escaped backslash or bracket is a plain character.
    const has =
      typeof pattern === 'string' && appliesTo(spec.envelope.id) && feature.test(pattern.replace(/\\[\\(]/g, ''));
    return (
      has && {
        path: at(node, 'pattern'),
        message: `A pattern with ${name}`,
        cure: 'Write it without, or describe the form in words.',
      }
    );
  });
}

/** The same constructs in a schema that declares no older dialect are simply invalid. */
export const olderDialect = eachNode((node, { root = {}, spec }) => {
  if (!declaredDialect(root) && spec.envelope.id !== 'vscode') return undefined;
  const { schema } = node;
  if (Array.isArray(schema.items))
    return {
      path: at(node, 'items'),
      part: 'key',
      message: 'A list under `items`',
      cure: 'Use JSON Schema 2020-12, where a tuple is `prefixItems`.',
    };
  const flag = ['exclusiveMinimum', 'exclusiveMaximum'].find((keyword) => typeof schema[keyword] === 'boolean');
  return (
    flag !== undefined && {
      path: at(node, flag),
      message: `A true or false ${code(flag)}`,
      cure: 'Use JSON Schema 2020-12, where it takes the limit itself.',
    }
  );
});

export const booleanProperty: ToolCheck = function* ({ root }) {
  for (const [name, schema] of Object.entries(isObject(root?.properties) ? root.properties : {})) {
    if (typeof schema !== 'boolean') continue;
    const path = at(ROOT, 'properties', name);
    const message =
      'Clients on version 1 of the MCP SDK reject the whole tool list for one property that is true or false. Write a schema object.';
    yield { path, message, fixes: [automatic(setFix(path, schema ? {} : { not: {} }), schema)] };
  }
};

function outputSchemaOf({ outputSchema }: JsonObject): JsonObject | undefined {
  return isObject(outputSchema) ? outputSchema : undefined;
}

export const outputRoot: ToolCheck = function* ({ spec }) {
  const schema = outputSchemaOf(spec.fields);
  if (!schema || schema.type === 'object') return;
  const message =
    'MCP clients before revision 2026-07-28 drop the whole tool list unless `outputSchema` has the type "object". Wrap the result in an object.';
  yield { path: ['outputSchema', 'type'], message };
};

export const outputDialect: ToolCheck = function* ({ spec }) {
  const dialect = declaredDialect(outputSchemaOf(spec.fields) ?? {});
  if (!dialect || dialect === '2020-12') return;
  const path = ['outputSchema', '$schema'];
  yield {
    path,
    message: `MCP clients need only support JSON Schema 2020-12, and some refuse to call a tool whose output is declared in ${dialect}. Remove \`$schema\`.`,
    fixes: [removeFix(path)],
  };
};

export const headerAnnotations: ToolCheck = function* ({ nodes }) {
  const taken = new Set<string>();
  for (const node of nodes) {
    const header = node.schema['x-mcp-header'];
    if (header === undefined) continue;
    const name = typeof header === 'string' ? header.toLowerCase() : '';
    const types = typesOf(node.schema);
    const faults: [boolean, string][] = [
      [!/^[\w!#$%&'*+.^`|~-]+$/.test(name), 'Give it a header name, without spaces or colons.'],
      [taken.has(name), 'Another parameter has the same header; case does not count.'],
      [
        node.path.length === 0 || node.path.some((key, index) => index % 2 === 0 && key !== 'properties'),
        'It may stand only on a parameter that `properties` alone leads to.',
      ],
      // The specification leaves out numbers, but the official SDKs take them.
      [
        types.length !== 1 || !['string', 'integer', 'number', 'boolean'].includes(types[0] ?? ''),
        'It may stand only on a string, an integer or a boolean.',
      ],
    ];
    taken.add(name);
    const cure = faults.find(([applies]) => applies)?.[1];
    if (cure) yield { path: at(node, 'x-mcp-header'), message: 'A tool with this `x-mcp-header`', cure };
  }
};

export function schemaDescriptionLength(max: number): ToolCheck {
  return eachNode((node) => {
    const { description } = node.schema;
    const message = `For GPT-4 models, Copilot Chat cuts a description in a schema at ${figure(max)} characters. Shorten it.`;
    return (
      typeof description === 'string' &&
      description.length > max && { path: at(node, 'description'), part: 'key', message }
    );
  });
}

const STRIPPED_BOUNDS = ['maxLength', 'minLength', 'maximum', 'minimum', 'maxItems', 'minItems'];

export const boundOnlyInSchema = eachNode((node, { spec }) => {
  const told = (): string[] =>
    `${JSON.stringify(node.schema.description ?? '')} ${spec.description ?? ''}`
      .replace(/(?<=\d),(?=\d{3})/g, '')
      .match(/-?\d+(\.\d+)?/g) ?? [];
  const keyword = STRIPPED_BOUNDS.find((each) => {
    const bound = node.schema[each];
    // Nobody needs telling that a count is positive, or that it fits a double.
    const isTelling =
      typeof bound === 'number' &&
      Math.abs(bound) < Number.MAX_SAFE_INTEGER &&
      !(each.startsWith('min') && (bound === 0 || bound === 1));
    return isTelling && !told().some((number) => Math.abs(Number(number)) === Math.abs(bound));
  });
  return (
    keyword !== undefined && {
      path: at(node, keyword),
      message: `Copilot Chat strips ${code(keyword)} for some models, which then overrun it. State the limit in the description too.`,
    }
  );
});
