import { expect, test } from 'vitest';
import { caseFromSchema } from '../../../server/src/eval/drafting/from-schema';
import { referenceFault } from '../../../server/src/base/schema/reference-fault';
import { argumentFacets } from '../../../server/src/base/schema/schema';
import { validatorFor } from '../../../server/src/base/schema/validator';
import { lint } from '../../support/lint';

const ref = (name) => ({ $ref: `#/$defs/${name}` });
const using = ($defs) => ({ type: 'object', properties: { a: ref(0) }, $defs });
const chain = (length, link) =>
  using(Object.fromEntries(Array.from({ length: length + 1 }, (_, n) => [n, n < length ? link(ref(n + 1)) : {}])));

const LINKS = {
  allOf: (next) => ({ allOf: [next, { ...next }] }),
  anyOf: (next) => ({ anyOf: [next, { ...next }] }),
  oneOf: (next) => ({ oneOf: [next, { ...next }] }),
  not: (next) => ({ ...next, not: next }),
  if: (next) => ({ if: next, then: { ...next } }),
};

test.each([
  ['two references', using({ 0: ref(1), 1: ref(0) }), /circle/],
  ['the root', { $ref: '#' }, /circle/],
  ['an anchor', using({ 0: { $anchor: 'x', allOf: [{ $ref: '#x' }] } }), /circle/],
  [
    'another keyword',
    { properties: { a: { $ref: '#/parts/a' } }, parts: { a: { not: { $ref: '#/parts/a' } } } },
    /circle/,
  ],
  ['what aliases double', Array(11).fill(0).reduce(LINKS.anyOf, { type: 'object' }), /multiply/],
  ['a long chain', chain(300, (next) => next), /in a row/],
  ...Object.entries(LINKS).flatMap(([name, link]) => [
    [`a circle of ${name}`, using({ 0: link(ref(0)) }), /circle/],
    [`doubling by ${name}`, chain(40, link), /multiply/],
  ]),
])('%s is named by the linter and the validator', (_, written, cause) => {
  const parameters = JSON.parse(JSON.stringify({ type: 'object', ...written }));
  expect(() => validatorFor(parameters).breaches({})).toThrow(cause);
  const findings = lint([{ name: 'f', description: 'Fetch a widget.', parameters }]);
  expect(findings.find((each) => each.startsWith('error uncheckable-schema'))).toMatch(cause);
  expect(findings.join()).not.toMatch(/could not check/);
});

test('a tree is checked at every depth', () => {
  const tree = using({ 0: { anyOf: [{ type: 'string' }, { type: 'array', items: ref(0) }] } });
  expect(referenceFault(tree)).toBeUndefined();
  expect(validatorFor(tree).breaches({ a: [['x', ['y']]] })).toEqual([]);
  expect(validatorFor(tree).breaches({ a: [['x', [1]]] })).toMatchObject([{ path: ['a', '0', '1', '0'] }]);
});

test('a circle that nothing uses, and a wide union, are no fault', () => {
  expect(referenceFault(using({ 0: {}, 1: ref(1) }))).toBeUndefined();
  expect(
    referenceFault(using({ 0: { oneOf: Array.from({ length: 12_000 }, (_, n) => ({ const: n })) } })),
  ).toBeUndefined();
});

test('references that multiply through properties are followed only so far', () => {
  const twice = using({ 0: { allOf: [{ properties: { a: ref(0) } }, { properties: { a: ref(0) } }] } });
  expect(argumentFacets(twice, Array(60).fill('a')).length).toBeLessThan(10);

  const names = Array.from({ length: 14 }, (_, n) => `p${n}`);
  const wide = chain(6, (next) => ({
    type: 'object',
    required: names,
    properties: Object.fromEntries(names.map((name) => [name, { ...next }])),
  }));
  expect(caseFromSchema({ name: 'f', parameters: { ...wide, required: ['a'] } }).user).toBe('Use f with any valid a.');
});
