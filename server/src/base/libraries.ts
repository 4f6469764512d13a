/* eslint-disable @typescript-eslint/no-require-imports -- An `import` would run them at start-up, or need an `await`. */
import type AjvCore from 'ajv/dist/core';
import type * as Yaml from 'yaml';

// These libraries are slow to start, and linting sound JSON needs neither.

let yamlLibrary: typeof Yaml | undefined;
export const loadYaml = (): typeof Yaml => (yamlLibrary ??= require('yaml') as typeof Yaml);

export const AJV_BY_DIALECT = {
  'draft-04': () => require('ajv-draft-04') as typeof AjvCore,
  'draft-07': () => require('ajv') as typeof AjvCore,
  '2019-09': () => require('ajv/dist/2019.js') as typeof AjvCore,
  '2020-12': () => require('ajv/dist/2020.js') as typeof AjvCore,
};
