import type { Node } from '@vscode/tree-sitter-wasm';
import { childNodes, field } from '../readers/code/nodes';
import { member, type FlowWriter } from './flow-writer';
import { calleeOf, CALLS, lastNameOf, LISTS, receiverOf, SPREADS, unquoted } from './syntax';
import { parameterMember, type Reference } from './wiring';

const SERVER_NAME = /server|mcp|registry|^(?:app|ctx|context)$/i;
/** Methods that put their arguments into a list or a server. */
const ADDS = /^(?:push|unshift|append|extend|insert|(?:add|register)(?:_?(?:all|tools?))?)$/i;
/** These may put a prefix before the names. */
const MOUNTS = /^(?:mount|import_server)$/;
/** The keys under which an envelope holds its one tool. */
const ENVELOPE_KEY = /^(?:function|toolSpec|tool|definition)$/;

export function readCollection(writer: FlowWriter, node: Node): void {
  const flow = { to: writer.own(node), gathers: true, isItem: true, branches: [] };
  childNodes(node).forEach((part, index) => {
    if (LISTS.has(node.type) || SPREADS.has(part.type)) writer.pass(part, flow);
    else
      writer.pass(writer.markOf(part) ? part : (field(part, 'value') ?? part), {
        ...flow,
        gathers: !ENVELOPE_KEY.test(unquoted(field(part, 'key'))),
        // A record that has one name under two keys is a table of back ends.
        branches: [writer.branch(part, index)],
      });
  });
}

export function readSum(writer: FlowWriter, node: Node): void {
  if (field(node, 'operator')?.type !== '+') return;
  for (const part of childNodes(node)) writer.pass(part, { to: writer.own(node), gathers: true, branches: [] });
}

export function readDecorated(writer: FlowWriter, node: Node): void {
  const from = writer.markOf(node);
  const definition = field(node, 'definition');
  if (!from || !definition) return;
  writer.add({ from, to: writer.own(definition), branches: [] });
  writer.alias(writer.declare(field(definition, 'name')?.text ?? ''), writer.own(definition));
  for (const decorator of childNodes(node).filter(({ type }) => type === 'decorator')) {
    const [made] = childNodes(decorator);
    const callee = made?.type === 'call' ? calleeOf(made) : made;
    const to = /tool|register/i.test(lastNameOf(callee)) ? writer.reference(receiverOf(callee)) : undefined;
    if (to) writer.add({ from, to, gathers: true, branches: [] });
  }
}

/** The `server` of `server.tool(…)`, of `server.tool(…)(fn)` and of `server.tool(…).tool(…)`. */
function serverOf(writer: FlowWriter, call: Node): Reference | undefined {
  let callee = calleeOf(call);
  for (let links = 0; callee; links++) {
    const receiver = CALLS.has(callee.type) ? callee : receiverOf(callee);
    if (!receiver) return links > 0 ? writer.own(callee) : undefined;
    if (!CALLS.has(receiver.type)) return writer.reference(receiver);
    callee = calleeOf(receiver);
  }
  return undefined;
}

export function readCall(writer: FlowWriter, node: Node): void {
  const callee = calleeOf(node);
  const [name, given] = [lastNameOf(callee), childNodes(field(node, 'arguments'))];
  const [from, called] = [writer.markOf(node), writer.reference(callee)];
  const isStatement = writer.statements.has(node.endIndex);
  if (from) {
    const first = writer.reference(given[0]);
    const isServer = (each: Reference | undefined): boolean => SERVER_NAME.test(each?.names.at(-1) ?? '');
    const receiver = serverOf(writer, node);
    const isChained = !called && receiver !== undefined;
    // A helper takes the server first, or knows its own.
    const to = isServer(first)
      ? first
      : isStatement || isChained || isServer(receiver) || (/^(?:register|add)?_?tool$/i.test(name) && name !== 'Tool')
        ? (receiver ?? (isStatement ? called : undefined))
        : undefined;
    if (to) writer.add({ from, to, gathers: true, branches: [] });
    return;
  }
  const to = ADDS.test(name) || MOUNTS.test(name) ? serverOf(writer, node) : undefined;
  given.forEach((part, index) => {
    if (to)
      writer.pass(part, {
        to,
        gathers: true,
        isItem: /^(?:push|append|unshift|insert)$/.test(name),
        branches: MOUNTS.test(name) ? [writer.branch(node, 0)] : [],
      });
    if (!called) return;
    // What the callee registers on a parameter lands on the argument.
    const isKeyword = part.type === 'keyword_argument';
    const place = member(called, parameterMember(isKeyword ? (field(part, 'name')?.text ?? '') : index));
    const hand = (value: Node | undefined, parameter: Reference): void => {
      const server = writer.reference(value);
      if (server) writer.add({ from: parameter, to: server, gathers: true, branches: [] });
    };
    if (part.type !== 'object') hand(isKeyword ? field(part, 'value') : part, place);
    else
      for (const each of childNodes(part))
        hand(field(each, 'value') ?? each, member(place, (field(each, 'key') ?? each).text));
  });
}
