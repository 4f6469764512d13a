import type { Node } from '@vscode/tree-sitter-wasm';
import { tokenOfNode } from '../code/nodes';
import type { Branches } from './branches';
import type { Route } from './dispatch';
import type { HandlerFacts } from './facts';
import type { Flow, Trace } from './flow';
import { refusalIn } from './refusal';
import { holds, isStub, wordPattern } from './syntax';

/** A tool's code, once its arguments have been followed. */
export interface Followed {
  flow: Flow;
  /** The function that its calls enter. */
  definition: Node;
  /** The statements that are there for this tool. */
  body: Node[];
  /** What to mark as the handler. */
  start: Node;
  surroundings: string[];
  route?: Route;
}

export const noFacts = (): HandlerFacts => ({ places: [], unread: [], reads: [], refusals: [], fallbacks: [] });

/** Adds the first line of a node to the places, and gives its index. */
export function placeOf({ language }: Branches, facts: HandlerFacts, node: Node): number {
  const token = tokenOfNode(node, language.sourceOf(node));
  return facts.places.push({ ...token, length: node.text.search(/[\r\n]|$/) }) - 1;
}

/** Keeps what is sure of a flow, and lets go of its nodes. */
export function factsOf(branches: Branches, followed: Followed, declared: readonly string[]): HandlerFacts {
  const { flow, definition, route } = followed;
  const facts = noFacts();
  const at = (node: Node): number => placeOf(branches, facts, node);
  for (const key of unreadKeys(followed, declared)) facts.unread.push({ key, place: at(followed.start) });
  const known = declared.flatMap((key) => flow.traces.get(key) ?? []);
  for (const [key, trace] of flow.traces) {
    const isDeclared = declared.includes(key);
    const isSupplied = (): boolean => trace.isChanged || isMentioned(key, followed.surroundings);
    if (isDeclared || !(isSupplied() || standsIn(branches, flow, trace, known)))
      for (const node of trace.reads) facts.reads.push({ key, place: at(node) });
    if (!isDeclared || trace.isChanged || trace.holders.size === 0) continue;

    const values = new Set(trace.fallbacks.map(({ node }) => branches.language.constantOf(node)));
    const [value] = values;
    const sure = trace.fallbacks.find(({ isConditional }) => !isConditional);
    if (sure && value !== undefined && values.size === 1) facts.fallbacks.push({ key, value, place: at(sure.node) });

    if (!mayBeSifted(branches, trace)) continue;
    const subject = { holders: trace.holders, calls: flow.calls, suppose: route?.suppose };
    const refusal = refusalIn(branches, definition, subject);
    if (refusal?.accepted.length) facts.refusals.push({ key, accepted: refusal.accepted, place: at(refusal.node) });
  }
  return facts;
}

function unreadKeys({ flow, body, surroundings }: Followed, declared: readonly string[]): string[] {
  if (flow.hasEscaped) return [];
  const unread = declared.filter((key) => !flow.traces.get(key)?.isUsed);
  if (unread.length === 0) return [];
  // If it reads nothing, the arguments may well reach it another way.
  if (unread.length === declared.length && (flow.isLogged || declared.length > 1)) return [];
  // A stand-in gives a canned answer, and a tool such as `think` is only there to be called.
  const isCanned = body.some(({ type, text }) => type !== 'expression_statement' && /["'`]/.test(text));
  if (isStub(body) && (isCanned || unread.length === declared.length)) return [];
  return unread.filter((key) => !isMentioned(key, surroundings));
}

const isMentioned = (key: string, texts: string[]): boolean => texts.some((text) => wordPattern(key).test(text));

/** Whether an undeclared key is only another name for a declared one, or for a setting of the tool's own. */
function standsIn(branches: Branches, flow: Flow, trace: Trace, declared: Trace[]): boolean {
  const isIn = (outer: Node, { holders }: Trace): boolean => [...holders.values()].some((node) => holds(outer, node));
  const isOnAbsence = (outer: Node): boolean =>
    branches.armsOf(outer).some(({ test }, index, arms) => {
      const inner = test?.kind === 'not' ? test.test : test;
      const otherwise = test?.kind === 'not' ? arms.slice(index, index + 1) : arms.slice(index + 1);
      return (
        inner?.kind === 'given' &&
        declared.some(({ holders }) => holders.has(inner.subject.id)) &&
        (otherwise.some(({ body }) => body.some((each) => isIn(each, trace))) || otherwise.some((arm) => arm.test))
      );
    });
  return (
    trace.fallbacks.some(({ node }) => /^(?:self|this)\./.test(node.text)) ||
    flow.alternatives.some((outer) => isIn(outer, trace) && declared.some((each) => isIn(outer, each))) ||
    trace.reads.some((node) => branches.ancestorsOf(node).some(isOnAbsence))
  );
}

/** Spares most parameters the walk: only one that is compared or looked up can be refused. */
function mayBeSifted(branches: Branches, { holders }: Trace): boolean {
  const sifts = /^(?:comparison_operator|binary_expression|subscript\w*|match_statement|parenthesized_expression)$/;
  return [...holders.values()].some((node) => {
    const [parent, outer] = branches.ancestorsOf(node);
    return sifts.test(parent?.type ?? '') || /^(?:includes|has|get)$/.test(outer?.firstChild?.lastChild?.text ?? '');
  });
}
