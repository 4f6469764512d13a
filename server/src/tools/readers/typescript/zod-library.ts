import type { Node } from '@vscode/tree-sitter-wasm';
import type { ObjectValue, StaticJsValue, ZodFlavour } from './values';

/** What zod's functions are called once a bundler has taken them in: `string2`, `_enum$1`, `objectType`. */
const BUNDLED_FUNCTION =
  /^_?(string|number|boolean|object|array|enum|nativeEnum|literal|union|discriminatedUnion|intersection|record|tuple|any|unknown|null|optional|nullable|lazy|preprocess|strictObject|looseObject)(Type)?\$?\d*$/;

export const isZodName = (name: string): boolean => name === 'z' || name === 'zod';

export function zodLibrary(flavour: ZodFlavour, path: string[] = []): StaticJsValue {
  return { kind: 'library', from: 'zod', path, flavour };
}

/** The exports of a bundled zod are known by their names, which outlive minifying. */
export function asZodLibrary({ members }: ObjectValue): StaticJsValue | undefined {
  if (!members.has('ZodObject') || !members.has('object')) return undefined;
  return zodLibrary(members.has('looseObject') ? 4 : 3);
}

export function bundledZod(name: string, declaration: Node): StaticJsValue | undefined {
  const [, maker, suffix] = BUNDLED_FUNCTION.exec(name) ?? [];
  if (!maker) return undefined;
  if (suffix) return /= Zod\S+\.create/.test(declaration.text) ? zodLibrary(3, [maker]) : undefined;
  const isZods =
    declaration.type === 'function_declaration' && /(?:\(|new )Zod[A-Z]|pipe\S*\(transform/.test(declaration.text);
  return isZods ? zodLibrary(4, [maker]) : undefined;
}
