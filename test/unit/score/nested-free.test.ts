import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { acceptanceOf } from '../../../media/src/accept-route';
import { SourceFile } from '../../../server/src/base/syntax/source';
import { caseFaults } from '../../../server/src/eval/cases/faults';
import { casesIn } from '../../../server/src/eval/cases/write';
import { settled, settledByCode } from '../../../server/src/eval/drafting/settle';
import { controlsOf } from '../../../server/src/eval/probes/controls';
import { renamedCase } from '../../../server/src/eval/results/rename-cases';
import { judge } from '../../../server/src/eval/verdicts/judge';
import { withEdit } from '../../../server/src/service/edit-case';
import { played, replyWith } from '../panel/played';
import { afterEdit, at, serviceOn } from '../service/in-memory';

const [TEXT, FLAG] = [{ type: 'string' }, { type: 'boolean' }];
const object = (properties, required: string[] = []) => ({ type: 'object', properties, required });
const TOOL = {
  name: 'save',
  parameters: object({
    opts: object({ notify: FLAG, wipe: { ...FLAG, default: false }, note: TEXT }),
    edits: { type: 'array', items: object({ line: { type: 'integer' }, comment: TEXT }, ['line']) },
  }),
};
const TOOLS = [TOOL];
const risks = { save: 'write' };
const NOTIFY = { opts: { notify: true } };
const WIPE = { opts: { notify: true, wipe: true } };
const LINES = [{ line: 1 }, { line: 2 }];
const COMMENTED = { edits: [{ line: 1 }, { line: 2, comment: 'x' }] };

const caseOf = (args, free?) => ({ id: 'a', user: 'Save', expect: [{ tool: 'save', args, ...(free && { free }) }] });
const verdictOn = (args, free, sent) =>
  judge({ calls: [{ id: '1', name: 'save', arguments: JSON.stringify(sent) }] }, [caseOf(args, free).expect], TOOLS);
const places = (found: { parameter?: string }[] = []) => found.map(({ parameter }) => parameter);

describe('a key that is added inside', () => {
  test.each([
    ['an object', NOTIFY, WIPE, ['/opts/wipe']],
    ['an object, at its default', NOTIFY, { opts: { notify: true, wipe: false } }, []],
    ['an item', { edits: LINES }, COMMENTED, ['/edits/1/comment']],
    ['an option', { opts: { $oneOf: [NOTIFY.opts, { $absent: true }] } }, WIPE, ['/opts/wipe']],
    ['one option, and listed by another', { opts: { $oneOf: [NOTIFY.opts, WIPE.opts] } }, WIPE, []],
    ['one demand, and listed by another', { opts: { $allOf: [NOTIFY.opts, { wipe: true }] } }, WIPE, []],
    ['all demands', { opts: { $allOf: [NOTIFY.opts, { $any: true }] } }, WIPE, ['/opts/wipe']],
    ['an item in any order', { edits: { $unordered: LINES.toReversed() } }, COMMENTED, ['/edits/1/comment']],
    ['an item that is sought', { edits: { $contains: { line: 2 } } }, COMMENTED, ['/edits/1/comment']],
    ['an item that is not sought', { edits: { $contains: { line: 1 } } }, COMMENTED, []],
    ['any value', { opts: { $any: true } }, WIPE, []],
  ])('%s', (_, args, sent, added) => {
    const open = verdictOn(args, undefined, sent);
    expect([open.status, places(open.unasked)]).toEqual(['passed', added]);
    const strict = verdictOn(args, [], sent);
    expect([places(strict.problems), strict.unasked]).toEqual([added, undefined]);
  });

  test.each([
    [NOTIFY, ['/opts/wipe'], WIPE, []],
    [NOTIFY, ['/opts'], WIPE, []],
    [NOTIFY, ['opts'], WIPE, []],
    [NOTIFY, ['/opts/note'], WIPE, ['/opts/wipe']],
    [NOTIFY, ['/opts'], { opts: { notify: false } }, ['/opts/notify']],
    [{}, ['/opts/notify'], NOTIFY, []],
    [{}, ['/opts/notify'], WIPE, ['/opts/wipe']],
    [{ edits: LINES }, ['/edits/*/comment'], COMMENTED, []],
    [{ edits: LINES }, ['/edits/0/comment'], COMMENTED, ['/edits/1/comment']],
  ])('%j, with %j free', (args, free, sent, faults) => {
    expect(places(verdictOn(args, free, sent).problems)).toEqual(faults);
  });

  test('is never found in the listed items, whatever their order', () => {
    const item = fc.record({ line: fc.nat(1), comment: fc.constant('x') }, { requiredKeys: ['line'] });
    const property = fc.property(fc.array(item, { maxLength: 5 }), (items) => {
      expect(verdictOn({ edits: { $unordered: items } }, [], { edits: items.toReversed() }).problems).toEqual([]);
    });
    fc.assert(property, { seed: 1 });
  });
});

test('the controls plant a flag inside a listed object', () => {
  const controls = (free?) => controlsOf(caseOf(NOTIFY, free), TOOLS, risks);
  expect(controls().missed).toEqual(['`opts.wipe` added to `save`, as `true`']);
  expect(controls([])).toMatchObject({ missed: [], planted: controls().planted, freed: 0 });
  expect(controls(['/opts/wipe'])).toMatchObject({ missed: [], freed: 1 });
});

test.each([
  [{ edits: LINES }, ['/edits/*/comment', '/edits/0/comment', '/opts', '/opts/note'], []],
  [{}, ['/opts/notes'], ['The tool has no parameter `opts.notes`. Did you mean `note`?']],
  [{}, ['/opts/note/x'], ['The tool has no parameter `opts.note.x`.']],
  [{}, ['/edits/comment'], ['`edits` is a list. Write `/edits/*/comment` for each of its items.']],
  [{ edits: [{ comment: 'x' }] }, [], [expect.stringMatching(/requires `edits\[0\].line`.*`\/edits\/\*\/line`/)]],
  [{ edits: [{ comment: 'x' }] }, ['/edits/*/line'], []],
])('checks %j with %j free', (args, free, messages) => {
  expect(caseFaults([caseOf(args, free)], TOOLS).map(({ message }) => message)).toEqual(messages);
});

test('a comparison follows renames through a pointer', () => {
  const named = (from, to, inner = new Map()) => new Map([[from, { to, inner }]]);
  const names = named('save', 'save', named('edits', 'changes', named('comment', 'remark')));
  expect(renamedCase(caseOf({}, ['/edits/*/comment']), names).expect[0].free).toEqual(['/changes/*/remark']);
});

describe('in the editor', () => {
  const FILE = 'tools.cases.yaml';
  const cases = (entry) =>
    `cases:\n  - id: a\n    user: Save\n    expect:\n      - tool: save\n        args: {edits: [{line: 1}]}\n        free: [${entry}]\n`;
  const opened = (text) => {
    const tools = JSON.stringify([{ name: 'save', inputSchema: TOOL.parameters }]);
    const { service, type } = serviceOn({ 'tools.json': tools, [FILE]: text });
    type(FILE, text);
    return service;
  };

  test('pointers are completed', async () => {
    const items = await opened(cases('')).completions(at(FILE), { line: 6, character: 15 }, true);
    expect(items.map(({ label }) => label).sort()).toEqual(['/edits/*/comment', 'opts']);
  });

  test('a rename reaches into a pointer', async () => {
    const text = cases('/edits/*/line');
    const { edit } = await opened(text).rename(at(FILE), { line: 5, character: 26 }, 'row');
    expect(afterEdit(edit, FILE, text)).toBe(text.replaceAll('line', 'row'));
  });
});

test('the panel accepts an added key by freeing it alone', async () => {
  const testCase = caseOf({ edits: LINES }, []);
  const toolset = { name: 'files', files: [], tools: TOOLS, risks };
  const [offer] = acceptanceOf(
    await played(testCase, [replyWith('save', COMMENTED)], null, toolset),
    testCase,
    toolset,
  );
  const file = new SourceFile('a.cases.yaml', stringify({ cases: [testCase] }));
  expect(casesIn(withEdit(file, offer.edit))).toEqual([caseOf({ edits: LINES }, ['/edits/*/comment'])]);
});

describe('a draft', () => {
  const brief = { tool: TOOL, tools: TOOLS, risks };
  const args = { opts: { notify: true, wipe: false, note: 'Done' }, edits: [{ line: 7, comment: 'Fixed' }] };
  const draft = { user: 'Save line 7 and tell me', expect: [{ tool: 'save', args }] };

  test("keeps a reviewer's nested entries, but none that is unknown, or required and given", () => {
    const free = ['/opts/note', 'edits[*].comment', '/opts/made_up', '/edits/*/line'];
    expect(settled(draft, { fair: true, free }, brief).expect).toEqual([
      {
        tool: 'save',
        args: { opts: { notify: true, wipe: { $oneOf: [false, { $absent: true }] } }, edits: [{ line: 7 }] },
        free: ['/opts/note', '/edits/*/comment'],
      },
    ]);
  });

  test('without a review, leaves free what is not stated, but for a flag with a default', () => {
    const stated = {
      user: 'Save line 7 as Done',
      expect: [{ tool: 'save', args: { ...args, opts: { note: 'Done' } } }],
    };
    expect(settledByCode(stated, brief).expect).toEqual([
      {
        tool: 'save',
        args: { opts: { note: 'Done' }, edits: [{ line: 7 }] },
        free: ['/opts/notify', '/edits/0/comment'],
      },
    ]);
  });
});
