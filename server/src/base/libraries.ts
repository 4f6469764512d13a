import { createRequire } from 'node:module';
import type AjvCore from 'ajv/dist/core';

/** Libraries that are slow to load, and that many commands never need. The build gives each a file of its own. */
interface Libraries {
  ajv: typeof AjvCore;
  'ajv/dist/2019': typeof AjvCore;
  'ajv/dist/2020': typeof AjvCore;
  'ajv-draft-04': typeof AjvCore;
  picomatch: typeof import('picomatch');
  'string-width': typeof import('string-width');
  tinyglobby: typeof import('tinyglobby');
  yaml: typeof import('yaml');
}

const require = createRequire(import.meta.url);
const loaded: Partial<Libraries> = {};

export function library<Name extends keyof Libraries>(name: Name): Libraries[Name] {
  return (loaded[name] ??= require(
    import.meta.url.endsWith('.ts') ? name : `../libraries/${name}.cjs`,
  ) as Libraries[Name]);
}
