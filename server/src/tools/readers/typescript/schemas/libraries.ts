import type { Node } from '@vscode/tree-sitter-wasm';
import type { ObjectValue, StaticJsValue } from '../values';
import type { SchemaLibrary } from './schema';
import { typebox } from './typebox';
import { valibot } from './valibot';
import { zod } from './zod';

const LIBRARIES: SchemaLibrary[] = [zod, typebox, valibot];

export const libraryAt = (specifier: string): SchemaLibrary | undefined =>
  LIBRARIES.find((library) => library.specifier.test(specifier.replace(/^(?:npm|jsr):/, '')));

export const libraryNamed = (name: string): SchemaLibrary | undefined =>
  LIBRARIES.find(({ aliases }) => aliases?.includes(name));

export const bundledLibrary = (exports: ObjectValue): StaticJsValue | undefined =>
  LIBRARIES.map((library) => library.bundledExports?.(exports)).find(Boolean);

export const bundledFunction = (name: string, declaration: Node): StaticJsValue | undefined =>
  LIBRARIES.map((library) => library.bundledFunction?.(name, declaration)).find(Boolean);
