import type { Node } from '@vscode/tree-sitter-wasm';
import { unnamedTool, type Extractor, type Token } from '../code/extraction';
import { toolName, type Declared } from './declared-tool';
import { PythonEvaluator } from './evaluate';
import { Finder, isHandedOver, MAY_MAKE_TOOLS } from './finder';
import { PythonModules } from './modules';
import { descendantsOf, spansOffset, tokenOfNode } from './nodes';
import { written } from './values';

interface Found extends Declared {
  node: Node;
  whole: Token;
  name: string | undefined;
}

const placeOf = ({ source, offset }: Token): string => `${offset} ${source.path}`;

/** One of each tool that is found several times, as a function that two agents list is. */
function distinct(found: Found[]): Found[] {
  const tools = new Map<string, Found>();
  for (const tool of found) {
    const { name, body, definition, whole, isHelped, isLoose } = tool;
    const key = `${name ?? ''} ${placeOf(body ?? (name === undefined ? undefined : definition) ?? whole)}`;
    const known = tools.get(key);
    // A declaration that an envelope wraps is found twice: on its own, and in the envelope.
    const isWrapper = body !== undefined && !isHelped && body.offset !== whole.offset;
    if (!known || isWrapper || (known.isLoose && !isLoose)) tools.set(key, tool);
  }
  return [...tools.values()];
}

/** A class and a declaration in one of its methods are one tool. The one that tells more stays. */
function withoutEchoes(found: Found[]): Found[] {
  const echoes = found
    .filter(({ node }) => node.type === 'class_definition')
    .flatMap((type) =>
      found
        .filter((inner) => inner.node.id !== type.node.id && spansOffset(type.node, inner.node.startIndex))
        .flatMap((inner) =>
          inner.name === undefined || (inner.body && inner.name === type.name)
            ? inner
            : type.name === undefined
              ? type
              : [],
        ),
    );
  return found.filter((tool) => !echoes.includes(tool));
}

export const extractPythonTools: Extractor = (source, context) => {
  const modules = new PythonModules(context);
  const module = modules.of(source);
  const finder = new Finder(new PythonEvaluator(modules), module, context);
  const found = module.bodies
    .flatMap((root) => descendantsOf(root, MAY_MAKE_TOOLS))
    .flatMap((node) =>
      finder.toolsAt(node).map((tool): Found => ({
        ...tool,
        node,
        whole: tool.whole ?? tokenOfNode(node, source),
        name: toolName(tool),
      })),
    )
    .filter(({ body, isHelped }) => !body || body.source === source || isHelped)
    // The tools of a helper or a decorator are found where it is used.
    .filter(({ name, node }) => name !== undefined || !(finder.served.has(node.id) || isHandedOver(node)));
  return withoutEchoes(distinct(found))
    .map(({ name, envelope, whole, fields }) =>
      name === undefined ? unnamedTool(whole) : { envelope, whole, ...written(fields) },
    )
    .sort((a, b) => a.whole.offset - b.whole.offset);
};
