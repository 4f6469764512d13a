import type { Node } from '@vscode/tree-sitter-wasm';
import { childNodes, field } from '../readers/code/nodes';
import { member, type FlowWriter } from './flow-writer';
import { bare, calleeOf, CLASSES, FUNCTIONS, importsOf, unquoted } from './syntax';
import { parameterMember, type Alias, type Reference } from './wiring';

export function readAssignment(writer: FlowWriter, node: Node): void {
  const target = field(node, 'left') ?? field(node, 'name');
  const value = field(node, 'right') ?? field(node, 'value');
  const isPlain = /identifier$/.test(target?.type ?? '');
  const declares = node.type === 'assignment' || !node.type.includes('assignment');
  const required = requiredBy(value);
  if (target?.type === 'object_pattern') {
    const whole = required ?? writer.reference(value);
    for (const part of childNodes(target)) {
      const [key, local] = [(field(part, 'key') ?? part).text, (field(part, 'value') ?? part).text];
      const name = writer.declare(local);
      if (whole) writer.alias(name, { ...whole, names: [...whole.names, key] });
    }
    return;
  }
  const written = target && isPlain && declares ? writer.declare(target.text) : writer.reference(target);
  if (!written || !value) return;
  const to = exported(writer, written);
  const key = writer.keyOf(to);
  const other = required ?? (writer.markOf(value) ? undefined : writer.reference(value));
  const definition = bare(value);
  const isDefinition = definition && (FUNCTIONS.has(definition.type) || CLASSES.has(definition.type));
  const isFirst = !writer.versions.has(key);
  const grows = node.type.startsWith('augmented') || (!isFirst && value.text.includes(target?.text ?? ''));
  if (!grows) writer.versions.set(key, (writer.versions.get(key) ?? 0) + 1);
  const same = isDefinition ? writer.own(definition) : other;
  if (
    same &&
    isFirst &&
    !grows &&
    (isDefinition === true || required !== undefined || writer.frame.branches.length === 0)
  )
    writer.alias(to, same);
  else writer.pass(value, { to, branches: [], gathers: grows });
  if (to.names[0] === 'default' && definition?.type === 'object')
    for (const part of childNodes(definition)) {
      const given = writer.reference(field(part, 'value') ?? part);
      if (given) writer.alias(member(to, (field(part, 'key') ?? part).text), given);
    }
}

/** CommonJS's `module.exports` and `exports.a` are the file's `default` and its members. */
function exported(writer: FlowWriter, name: Reference): Reference {
  const [, members] = /^(?:module\.)?exports(\..*|)$/.exec(name.names.join('.')) ?? [];
  return members === undefined ? name : { scope: writer.wiring.top, names: `default${members}`.split('.') };
}

function requiredBy(written: Node | undefined): Alias | undefined {
  const call = bare(written);
  const callee = call?.type === 'call_expression' ? calleeOf(call)?.text : undefined;
  if (callee !== 'require' && callee !== 'import') return undefined;
  const module = unquoted(childNodes(field(call, 'arguments'))[0]);
  return { module, names: callee === 'require' ? ['default'] : [] };
}

export function readImports(writer: FlowWriter, node: Node): void {
  const { top } = writer.wiring;
  const [value, declaration] = [field(node, 'value'), field(node, 'declaration')];
  if (value ?? (declaration && node.child(1)?.type === 'default')) {
    const made = bare(value ?? declaration);
    const same =
      made && (FUNCTIONS.has(made.type) || CLASSES.has(made.type) ? writer.own(made) : writer.reference(made));
    if (same) writer.alias(writer.declare('default', top), same);
    else writer.pass(value, { to: writer.declare('default', top), branches: [] });
  }
  for (const { local, module, names } of (value ?? declaration) ? [] : importsOf(node)) {
    if (local === '*') writer.wiring.stars.push(module ?? '');
    else {
      const name = writer.declare(local);
      // Of a name that is imported twice, as in `try` and `except`, the first counts.
      if (!writer.wiring.aliases.has(writer.keyOf(name)))
        writer.alias(name, module === undefined ? { scope: top, names } : { module, names });
    }
  }
}

export function readDefinition(writer: FlowWriter, node: Node): void {
  const [own, name] = [writer.own(node), field(node, 'name')];
  const { memberOf } = writer.frame;
  if (name) writer.alias(writer.declare(name.text), own);
  const from = writer.markOf(node) ?? writer.markOf(name);
  if (from) writer.add({ from, to: own, branches: [] });
  const scope = writer.scopeOf(node);
  if (CLASSES.has(node.type)) {
    for (const self of ['this', 'self']) writer.alias(writer.declare(self, scope), own);
    writer.enter(node, { scope, memberOf: own });
    return;
  }
  const called = memberOf && /^(?:constructor|__init__)$/.test(name?.text ?? '') ? memberOf : own;
  const lone = field(node, 'parameter');
  (lone ? [lone] : childNodes(field(node, 'parameters')))
    .map(
      (part) =>
        field(part, 'pattern') ?? field(part, 'name') ?? (part.type === 'typed_parameter' ? childNodes(part)[0] : part),
    )
    .filter((part) => !memberOf || part?.text !== 'self')
    .forEach((part, index) => {
      const names = part?.type === 'object_pattern' ? childNodes(part).map(({ text }) => text) : [part?.text ?? ''];
      for (const each of names) {
        const place = member(called, parameterMember(index));
        writer.alias(writer.declare(each, scope), part?.type === 'object_pattern' ? member(place, each) : place);
        if (node.type === 'function_definition') writer.alias(member(called, parameterMember(each)), place);
      }
    });
  writer.enter(node, { scope, owner: own, memberOf: undefined });
  const body = field(node, 'body');
  writer.frame = writer.frames.at(-1) ?? writer.frame;
  if (body && !body.type.endsWith('block')) readReturned(writer, body);
}

export function readReturned(writer: FlowWriter, value: Node | undefined): void {
  const to = writer.frame.owner;
  if (!to || !value) return;
  const branches = [{ choice: `return ${writer.keyOf(to)}`, taken: String(value.startIndex) }];
  writer.pass(value, { to, branches });
}

export function readLoop(writer: FlowWriter, node: Node): void {
  const name = field(node, 'left');
  if (name?.type === 'identifier') {
    const to = writer.declare(name.text);
    writer.versions.set(writer.keyOf(to), (writer.versions.get(writer.keyOf(to)) ?? 0) + 1);
    writer.pass(field(node, 'right'), { to, branches: [] });
  }
}
