import { dirname, join } from 'node:path';
import type { CodeContext } from '../code/extraction';
import type { PythonEvaluator } from './evaluate';
import { descendantsOf, field, lastName } from './nodes';
import type { PythonScope } from './scope';
import { argument, pythonText, type StaticPythonValue } from './values';

/** No import leads from a server to the one that mounts it, so that is looked for where programs usually start. */
const ENTRY_MODULES = ['main.py', 'server.py', 'app.py', '__init__.py', '__main__.py'];
const MOUNTING = /\.(?:mount|import_server)\(/;
const MAX_NESTING = 4;

export interface Mount {
  parent: StaticPythonValue;
  child: StaticPythonValue;
  prefix: string | undefined;
}

export function isSameServer(one: StaticPythonValue, other: StaticPythonValue): boolean {
  const [a, b] = [one.origin?.value, other.origin?.value];
  return one.kind === 'call' && a !== undefined && a.offset === b?.offset && a.source.path === b.source.path;
}

/** The calls near a module that mount one FastMCP server in another. */
export function mountsAround(evaluator: PythonEvaluator, { source }: PythonScope, context: CodeContext): Mount[] {
  const folder = dirname(source.path);
  const paths = [folder, dirname(folder)].flatMap((each) => ENTRY_MODULES.map((name) => join(each, name)));
  return [source, ...paths.flatMap((path) => (path === source.path ? [] : (context.load(path) ?? [])))]
    .filter(({ text }) => MOUNTING.test(text))
    .flatMap((file) => {
      const module = evaluator.modules.of(file);
      return module.bodies
        .flatMap((root) => descendantsOf(root, ['call']))
        .filter((call) => MOUNTING.test(`.${lastName(field(call, 'function'))}(`))
        .flatMap((call) =>
          evaluator.scopesAt(call, module).flatMap((scope): Mount[] => {
            const given = evaluator.argumentsOf(field(call, 'arguments'), scope);
            const [first, second] = given.positional.items;
            // Early releases took the prefix first.
            const [child, named] = pythonText(first) === undefined ? [first, second] : [second, first];
            const prefix = pythonText(named ?? argument(given, 'namespace') ?? argument(given, 'prefix'));
            const server = child ?? argument(given, 'server');
            const parent = evaluator.evaluate(field(field(call, 'function'), 'object'), scope);
            return server ? [{ parent, child: server, prefix }] : [];
          }),
        );
    });
}

/** What the names of a server's tools start with once it is mounted, such as `jira_`. */
export function prefixOf(server: StaticPythonValue, mounts: Mount[], depth = 0): string {
  const mount = depth < MAX_NESTING ? mounts.find(({ child }) => isSameServer(child, server)) : undefined;
  return mount ? prefixOf(mount.parent, mounts, depth + 1) + (mount.prefix ? `${mount.prefix}_` : '') : '';
}
