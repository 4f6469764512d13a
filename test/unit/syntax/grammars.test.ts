import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { MATCHERS } from '../../../server/src/eval/cases/matchers';
import { ROOT } from '../../support/project';

const require = createRequire(import.meta.url);
const { loadWASM, OnigScanner, OnigString } = require('vscode-oniguruma');
const { INITIAL, Registry } = require('vscode-textmate');

const readJson = (path: string) => JSON.parse(readFileSync(join(ROOT, path), 'utf8'));
const INJECTIONS = readJson('package.json').contributes.grammars;

// Stand-ins that give strings and keys the scopes of VS Code's own grammars. The editor tests use the real ones.
const HOSTS = {
  'source.json': [{ name: 'string.quoted.double.json', begin: '"', end: '"', patterns: [{ match: '\\\\.' }] }],
  'source.yaml': [
    { name: 'comment.line.yaml', begin: '#', end: '$' },
    { name: 'string.unquoted.block.yaml', begin: '>$', while: '^  ' },
    { name: 'string.unquoted.yaml entity.name.tag.yaml', begin: '(?=[\\w$]+:)', end: '(?=:)' },
    { name: 'string.unquoted.yaml', begin: '(?=[\\w$`])', end: '(?=[,}]| #)|$' },
  ],
};

const registry = new Registry({
  onigLib: loadWASM(readFileSync(require.resolve('vscode-oniguruma/release/onig.wasm'))).then(() => ({
    createOnigScanner: (patterns) => new OnigScanner(patterns),
    createOnigString: (text) => new OnigString(text),
  })),
  loadGrammar: async (scopeName) =>
    scopeName in HOSTS
      ? { scopeName, patterns: HOSTS[scopeName] }
      : readJson(INJECTIONS.find((each) => each.scopeName === scopeName).path),
  getInjections: (host) => INJECTIONS.filter(({ injectTo }) => injectTo.includes(host)).map((each) => each.scopeName),
});

async function coloured(host: string, text: string): Promise<string[]> {
  const grammar = await registry.loadGrammar(host);
  let state = INITIAL;
  return text.split('\n').flatMap((line) => {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
    state = ruleStack;
    return tokens
      .filter(({ scopes }) => /(reference|matcher)\.toolgauge$/.test(scopes.at(-1)))
      .map(({ startIndex, endIndex }) => line.slice(startIndex, endIndex));
  });
}

test('JSON: references are coloured in descriptions, and in no other string', async () => {
  const text = '{"description": "`a_b`, \\"x\\" or `f.limit`, not `two words`", "description": "", "run": "`pwd`"}';
  expect(await coloured('source.json', text)).toEqual(['`a_b`', '`f.limit`']);
});

test('YAML: references are coloured in descriptions of one line or several', async () => {
  const text = 'description: Use `a` or `b` # `c`\nrun: echo `pwd`\ndescription: >\n  Then `d`.';
  expect(await coloured('source.yaml', text)).toEqual(['`a`', '`b`', '`d`']);
});

test('every matcher is coloured as a key, and nothing else is', async () => {
  const names = Object.keys(MATCHERS);
  const text = [...names.map((name) => `a: {${name}: 1}`), '$ref: $any', '$anything: 1'].join('\n');
  expect(await coloured('source.yaml', text)).toEqual(names);
});

test('no grammar claims a language', () => {
  expect(INJECTIONS.filter((grammar) => 'language' in grammar)).toEqual([]);
});
