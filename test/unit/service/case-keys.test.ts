import { expect, test } from 'vitest';
import { afterEdit, at, serviceOn } from './in-memory';

const TOOLS = `- name: find_user
  description: Find a user.
  inputSchema: {type: object}
- name: cancel_order
  description: Cancel an order.
  inputSchema:
    type: object
    properties: {order_id: {type: string}, note: {type: string, description: Why.}}
`;
const CASES = `ambiguities:
  - {tool: cancel_order, parameter: /note, sibling: find_user, request: a, readings: [b, c], by: m, digest: "0"}
cases:
  - id: one
    user: Cancel it.
    results:
      find_user: {note: find_user}
    before: [find_user]
    expect:
      - tool: cancel_order
        args: {order_id: W1}
        free: [note]
`;
const FILE = 'tools.cases.yaml';

/** With the cursor at the `|` of `marked`, which stands in place of `plain`. */
function cursorAt(marked, plain = marked.replace('|', ''), tools = TOOLS) {
  const [head, tail] = CASES.replace(plain, marked).split('|');
  const { service, type } = serviceOn({ 'tools.yaml': tools, [FILE]: head + tail });
  type(FILE, head + tail);
  const lines = head.split('\n');
  return { service, position: { line: lines.length - 1, character: lines[lines.length - 1].length } };
}

test.each([
  ['before: [|]', 'before: [find_user]', ['find_user', 'cancel_order']],
  ['via:\n      - |', 'before: [find_user]', ['find_user', 'cancel_order']],
  ['      fi|', '      find_user: {note: find_user}', ['find_user', 'cancel_order']],
  ['results: {|}', 'results:\n      find_user: {note: find_user}', ['find_user', 'cancel_order']],
  ['free: [|]', 'free: [note]', ['note']],
  ['sibling: |,', 'sibling: find_user,', ['find_user', 'cancel_order']],
  ['parameter: |,', 'parameter: /note,', ['/order_id', '/note']],
  ['cases:\n  - |\n', 'cases:\n', expect.arrayContaining(['id', 'New case', 'New case with a look-up and consent'])],
])('completes %j', async (marked, plain, labels) => {
  const { service, position } = cursorAt(marked, plain);
  expect((await service.completions(at(FILE), position, true)).map(({ label }) => label)).toEqual(labels);
});

test.each([
  ['fi|nd_user: {', 'Find a user', 0],
  ['before: [fi|nd', 'Find a user', 0],
  ['sibling: fi|nd', 'Find a user', 0],
  ['free: [no|te', 'Why', 7],
  ['/no|te', 'Why', 7],
])('%j has a hover and a definition', async (marked, words, line) => {
  const { service, position } = cursorAt(marked);
  expect(await service.hover(at(FILE), position)).toMatchObject({
    contents: { value: expect.stringContaining(words) },
  });
  expect(await service.definition(at(FILE), position)).toMatchObject({
    uri: at('tools.yaml'),
    range: { start: { line } },
  });
});

test.each([
  ['before: [fi|nd', CASES.replace(/(?<!note: )find_user/g, 'other')],
  ['free: [no|te', CASES.replace(/(?<!\{)note/g, 'other')],
])('a rename at %j reaches every name, and no result', async (marked, after) => {
  const { service, position } = cursorAt(marked);
  const { edit } = await service.rename(at(FILE), position, 'other');
  expect(afterEdit(edit, FILE, CASES)).toBe(after);
});

test('a quick fix replaces a parameter in `free` that is gone', async () => {
  const { service, position } = cursorAt('free: [no|te', undefined, TOOLS.replace('note:', 'notes:'));
  const [{ edit }] = await service.codeActions(at(FILE), { start: position, end: position }, { diagnostics: [] });
  expect(afterEdit(edit, FILE, CASES)).toBe(CASES.replace('[note]', '[notes]'));
});
