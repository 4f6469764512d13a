import type { Node } from '@vscode/tree-sitter-wasm';
import type { SourceFile } from '../../base/syntax/source';
import type { ExtractedTool } from '../readers/code/extraction';
import { childNodes, descendantsOf } from '../readers/code/nodes';
import { readAssignment, readDefinition, readImports, readLoop, readReturned } from './declarations';
import { MAX_DEPTH, FlowWriter } from './flow-writer';
import { readCall, readCollection, readDecorated, readSum } from './registrations';
import {
  ASSIGNMENTS,
  branchesOf,
  calleeOf,
  CALLS,
  CHOICES,
  CLASSES,
  FUNCTIONS,
  IMPORTS,
  LISTS,
  LOOPS,
  receiverOf,
  RECORDS,
} from './syntax';
import type { Wiring } from './wiring';

const VISITED = [
  ...[ASSIGNMENTS, CALLS, CHOICES, CLASSES, FUNCTIONS, IMPORTS, LISTS, LOOPS, RECORDS].flatMap((each) => [...each]),
  ...['statement_block', 'return_statement', 'decorated_definition', 'expression_statement', 'binary_operator'],
];

/** The nodes come in the order of the text, so a stack of frames stands in for their ancestors, which are slow to get. */
function walk(writer: FlowWriter, root: Node): void {
  const { text } = writer.wiring.source;
  // Most of a file is the schemas and handlers of its tools, which pass no tools around.
  const closed = new Map(
    writer.wholes
      .filter(({ offset, length }) => !/tools\s*[:=]/i.test(text.slice(offset, offset + length)))
      .map(({ offset, length }) => [offset, offset + length]),
  );
  let skipTo = 0;
  for (const node of descendantsOf(root, VISITED)) {
    const start = node.startIndex;
    if (start < skipTo || !node.isNamed) continue;
    while ((writer.frames.at(-1)?.end ?? Infinity) <= start) writer.frames.pop();
    if (writer.frames.length > MAX_DEPTH) continue;
    writer.frame = writer.frames.findLast((frame) => frame.start <= start) ?? writer.frame;
    if (writer.marksAt.has(start)) writer.wiring.branchesAt.set(start, writer.frame.branches);
    visit(writer, node);
    const isChain = CALLS.has(node.type) && CALLS.has(receiverOf(calleeOf(node))?.type ?? '');
    if (closed.get(start) === node.endIndex && node.type !== 'expression_statement' && !isChain) skipTo = node.endIndex;
  }
}

function visit(writer: FlowWriter, node: Node): void {
  const { type } = node;
  if (CALLS.has(type)) readCall(writer, node);
  else if (LISTS.has(type) || RECORDS.has(type)) readCollection(writer, node);
  else if (type === 'binary_operator') readSum(writer, node);
  else if (ASSIGNMENTS.has(type)) readAssignment(writer, node);
  else if (FUNCTIONS.has(type) || CLASSES.has(type)) readDefinition(writer, node);
  else if (IMPORTS.has(type)) readImports(writer, node);
  else if (type === 'decorated_definition') readDecorated(writer, node);
  else if (type === 'statement_block') writer.enter(node, { scope: writer.scopeOf(node) });
  else if (type === 'return_statement') readReturned(writer, childNodes(node)[0]);
  else if (type === 'expression_statement') writer.statements.add(childNodes(node)[0]?.endIndex ?? -1);
  else if (LOOPS.has(type)) readLoop(writer, node);
  else
    for (const { node: part, branches } of branchesOf(node, writer.wiring.source.path).reverse())
      writer.enter(part, { branches: [...writer.frame.branches, ...branches] });
}

export function readWiring(root: Node, source: SourceFile, tools: readonly ExtractedTool[]): Wiring {
  const names = tools.flatMap(({ origins }) => origins.get('/name')?.value ?? []);
  const writer = new FlowWriter(
    source,
    tools.map(({ whole }) => whole),
    names.filter((name) => name.source.path === source.path),
  );
  walk(writer, root);
  return writer.wiring;
}
