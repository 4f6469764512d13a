import { isDeepStrictEqual } from 'node:util';
import {
  entriesOf,
  fromPointer,
  isObject,
  itemsOf,
  member,
  toPointer,
  valueAt,
  type Json,
  type JsonObject,
} from '../../server/src/base/json';

export interface McpTool {
  name: string;
  description?: string;
  inputSchema?: JsonObject;
  _meta?: { 'toolgauge/unknown'?: string[] };
}

export interface Agreement {
  /** How many tools the server lists. */
  tools: number;
  found: number;
  /** The names of the listed tools that were not found. */
  missing: string[];
  /** How many parameters the found tools have on the server. */
  parameters: number;
  /** How many of them agree in name, type, required and description. */
  agree: number;
  /** Parameters that differ only where the extracted tool says that it does not know. */
  unknown: string[];
  /** Parameters that differ otherwise, or that the server does not have. */
  wrong: string[];
  /** Tools whose own description differs and is not marked unknown. */
  wrongDescriptions: string[];
}

/** Compares tools read from source with a server's own list. Source may hold more, since servers gate some tools. */
export function agreement(live: McpTool[], extracted: McpTool[]): Agreement {
  const pairs = live.flatMap((tool) => {
    const namesakes = extracted.filter(({ name }) => name === tool.name).map((ours) => compare(tool, ours));
    return namesakes.toSorted((a, b) => a.wrong.length - b.wrong.length || b.agree - a.agree).slice(0, 1);
  });
  return {
    tools: live.length,
    found: pairs.length,
    missing: live.map(({ name }) => name).filter((name) => !extracted.some((tool) => tool.name === name)),
    parameters: pairs.reduce((sum, pair) => sum + pair.parameters, 0),
    agree: pairs.reduce((sum, pair) => sum + pair.agree, 0),
    unknown: pairs.flatMap((pair) => pair.unknown),
    wrong: pairs.flatMap((pair) => pair.wrong),
    wrongDescriptions: pairs.flatMap((pair) => pair.wrongDescriptions),
  };
}

function compare(live: McpTool, ours: McpTool) {
  const pointers = (ours._meta?.['toolgauge/unknown'] ?? []).map((pointer) =>
    pointer.replace(/^\/inputSchema\b/, '/parameters'),
  );
  const isUnknown = (pointer: string) => pointers.some((unknown) => `${pointer}/`.startsWith(`${unknown}/`));
  const [theirs, mine] = [parametersOf(live), parametersOf(ours)];
  const [unknown, wrong]: string[][] = [[], []];
  let agree = 0;

  for (const [name, expected] of theirs) {
    const at = toPointer(['parameters', 'properties', name]);
    const actual = mine.get(name);
    if (!actual) {
      const excused = [at, '/parameters/properties/*'].some(isUnknown) || (!mine.size && isUnknown('/parameters/*'));
      (excused ? unknown : wrong).push(`${live.name}.${name}: absent`);
      continue;
    }
    const lacks = (key: string) => isUnknown(`${at}/${key}`) || isUnknown(`${at}/*`);
    const excuses = {
      type: lacks('type') || pointers.some((pointer) => /^\/(any|one|all)Of/.test(pointer.replace(at, ''))),
      description: actual.description === undefined && lacks('description'),
      required: !actual.required && ['/parameters/required/*', '/parameters/*', at].some(isUnknown),
    };
    const differing = (['type', 'description', 'required'] as const).filter(
      (key) => !isDeepStrictEqual(actual[key], expected[key]),
    );
    const details = differing.map(
      (key) => `${key} ${JSON.stringify(actual[key])} for ${JSON.stringify(expected[key])}`,
    );
    if (differing.length === 0) agree++;
    else (differing.every((key) => excuses[key]) ? unknown : wrong).push(`${live.name}.${name}: ${details.join(', ')}`);
  }
  for (const name of mine.keys()) if (!theirs.has(name)) wrong.push(`${live.name}.${name}: not on the server`);

  const isDescribedAlike = (live.description ?? '') === (ours.description ?? '') || isUnknown('/description');
  return { parameters: theirs.size, agree, unknown, wrong, wrongDescriptions: isDescribedAlike ? [] : [live.name] };
}

function parametersOf({ inputSchema: root }: McpTool) {
  return new Map(
    entriesOf(root?.properties).map(([name, schema]) => [
      name,
      {
        type: [...new Set(typesOf(schema, root))].sort(),
        description: descriptionOf(schema, root),
        required: itemsOf(root?.required).includes(name),
      },
    ]),
  );
}

/** Generators differ in what they put behind a `$ref`, and in how they spell a union. */
function partsOf(schema: Json, root: Json | undefined): Json[] {
  const reference = member(schema, '$ref');
  const target = typeof reference === 'string' ? valueAt(root, fromPointer(reference)) : undefined;
  return [target, ...['anyOf', 'oneOf', 'allOf'].flatMap((key) => itemsOf(member(schema, key)))].filter(isObject);
}

function typesOf(schema: Json, root: Json | undefined): Json[] {
  const type = member(schema, 'type');
  return type === undefined ? partsOf(schema, root).flatMap((part) => typesOf(part, root)) : [type].flat();
}

function descriptionOf(schema: Json, root: Json | undefined): Json | undefined {
  const [first, ...others] = partsOf(schema, root).filter((part) => member(part, 'type') !== 'null');
  return member(schema, 'description') ?? (first && others.length === 0 ? descriptionOf(first, root) : undefined);
}
