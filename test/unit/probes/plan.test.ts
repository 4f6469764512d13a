import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { PROBE_IDS } from '../../../server/src/eval/probes/plan';
import { calls, namesOf, plan, play, REFUND, says, tool, TOOLS, trialOf } from './play';

const numbered = (count: number) =>
  Array.from({ length: count }, (_, n) => tool(`get_thing${n}`, `Get the kind${n} of an item${n} at a place${n}.`));
const setting = fc.integer({ min: 2, max: 25 }).chain((count) => {
  const tools = numbered(count);
  const names = fc.uniqueArray(fc.constantFrom(...namesOf({ tools })), { maxLength: 2 });
  const cases = fc.array(fc.tuple(names, names, names), { minLength: 1, maxLength: 4 }).map((each) =>
    each.map(([right, via, other], id) => ({
      id: `case-${id}`,
      user: `kind${id}`,
      expect: right.map((name) => ({ tool: name })),
      also: other.map((name) => [{ tool: name }]),
      via,
    })),
  );
  return fc.record({ tools: fc.constant(tools), cases, seed: fc.nat() });
});
const runs = { numRuns: 40 };

describe('a plan', () => {
  test('gives a case the same requests whatever other cases there are, and each trial its own key', () => {
    fc.assert(
      fc.property(setting, ({ cases, ...more }) => {
        const { id } = cases.at(-1);
        const requests = (among) =>
          Object.fromEntries(
            plan(among, PROBE_IDS, more)
              .trials.filter(({ key }) => key.case === id)
              .map((trial) => [JSON.stringify(trial.key), JSON.stringify(trial.request)]),
          );
        expect(requests(cases)).toEqual(requests(cases.slice(-1)));
        const keys = plan(cases, PROBE_IDS, { ...more, repeat: 2 }).trials.map(({ key }) => JSON.stringify(key));
        expect(new Set(keys).size).toBe(keys.length);
      }),
      runs,
    );
  });

  test('keeps trials with the same tools together, on one array', () => {
    fc.assert(
      fc.property(setting, ({ cases, ...more }) => {
        const lists = plan(cases, ['abstain', 'scale', 'remedies', 'prompt'], more).trials.map(({ tools }) => tools);
        const stretches = lists.filter((tools, index) => tools !== lists[index - 1]);
        expect(new Set(stretches.map((tools) => JSON.stringify(tools))).size).toBe(stretches.length);
      }),
      runs,
    );
  });

  test('names what lacks its material: briefly by default, in full when asked, and once', () => {
    const named = ({ notRun }) => notRun.map(({ probe, variant }) => variant ?? probe);
    expect(named(plan([REFUND]))).toEqual(['paraphrase']);
    expect(plan([REFUND]).probes).toEqual(['baseline', 'abstain', 'format']);
    expect(named(plan([REFUND], ['parameters', 'abstain', 'abstain', 'remedies']))).toEqual([
      'parameters',
      'missing',
      'invalid',
      'irrelevant',
      'answered',
    ]);
    expect(named(plan([{ ...REFUND, probe: 'parameters' }]))).toEqual(['format']);
  });

  test('names a written abstention by its reason', () => {
    const cases = [{ because: 'answered' }, {}].map((more, id) => ({
      id: `${id}`,
      user: 'Hi',
      expect: [],
      probe: 'abstain',
      ...more,
    }));
    expect(plan(cases).trials.map(({ key }) => key.variant)).toEqual(['answered', null]);
  });
});

test('scale offers nested sets of the named size that hold the expected and via tools', () => {
  fc.assert(
    fc.property(setting, ({ cases: [testCase], tools, seed }) => {
      const needed = [...new Set([...testCase.expect.map((call) => call.tool), ...testCase.via])];
      const trials = plan([testCase], ['scale'], { tools, seed }).trials.filter(({ key }) => key.probe === 'scale');
      const sizes = [...[1, 5, 20].filter((size) => size < tools.length), 'all'];
      expect(trials).toHaveLength(sizes.length);
      let smaller = needed;
      for (const size of sizes) {
        const offered = namesOf(trials.find(({ key }) => key.variant === String(size)));
        expect(offered).toHaveLength(size === 'all' ? tools.length : Math.max(size, needed.length));
        expect(offered).toEqual(expect.arrayContaining(smaller));
        smaller = offered;
      }
    }),
  );
});

test('scale keeps the tool that tool_choice names', () => {
  const agent = { request: { tool_choice: { type: 'function', function: { name: 'send_email' } } } };
  expect(namesOf(trialOf(REFUND, 'scale', '1', { agent }))).toEqual(['refund_order', 'send_email']);
});

test('prompt sets the style on every request of a trial', async () => {
  const { requests } = await play(trialOf(REFUND, 'prompt', 'xml-python'), calls(['list_stores', {}]), says('No.'));
  expect(requests.map(({ prompted }) => prompted)).toEqual(Array(2).fill({ definitions: 'xml', reply: 'python' }));
});

describe('removal', () => {
  const removed = (testCase, more = {}) => trialOf(testCase, 'abstain', 'removed', more);

  test('leaves a tool, and none that any right answer calls or that is a copy of one', () => {
    let seen = 0;
    fc.assert(
      fc.property(setting, ({ cases: [testCase], tools, seed }) => {
        const copies = tools.map((each) => ({ ...each, name: each.name.replace('thing', 'copy') }));
        const trial = removed(testCase, { tools: [...tools, ...copies], seed });
        if (!trial) return;
        seen++;
        expect(trial.tools.length).toBeGreaterThan(0);
        for (const { tool: right } of [testCase.expect, ...testCase.also].flat()) {
          expect(namesOf(trial)).not.toContain(right);
          expect(namesOf(trial)).not.toContain(right.replace('thing', 'copy'));
        }
      }),
      runs,
    );
    expect(seen).toBeGreaterThan(0);
  });

  test('makes no call the right answer, and keeps unrelated tools and those that only read', async () => {
    const trial = removed(REFUND);
    expect(namesOf(trial)).toEqual(namesOf({ tools: TOOLS.slice(1) }));
    expect((await play(trial, says('I cannot.'))).verdict.status).toBe('passed');
    expect((await play(trial, calls(['send_email', { to: 'a' }]))).verdict.kind).toBe('unwanted-call');
  });

  const text = { type: 'string' };
  test.each([
    [tool('read_note', 'Read a note.'), tool('read_text_note', 'Gives the text of a note, in any encoding.')],
    [tool('search_cards', 'Search the deck for cards.'), tool('read_deck', 'Read the whole deck.')],
    [tool('get_quote', 'Get a price.'), tool('get_offer', 'Replaces get_quote for everything that we sell today.')],
    [tool('rename_photo', 'Rename a photo.'), tool('run_command', 'Runs a line in a terminal.', { command: text })],
    [tool('get_score', 'Get the score of a match.'), tool('search_web', 'Search online.')],
    [tool('type_text', 'Type into an element.'), tool('fill_form', 'Fill several fields.')],
    [tool('edit_page', 'Change some lines.'), tool('write_page', 'Overwrite with other content.')],
    [tool('get_score', 'Get the score of a match.'), tool('get_stuff', '')],
  ])('of $name takes a sibling that serves with it', (right, sibling) => {
    const other = tool('delete_alarm', 'Delete one alarm from the clock.');
    const testCase = { id: 'a', user: 'Do it.', expect: [{ tool: right.name }] };
    expect(namesOf(removed(testCase, { tools: [right, sibling, other] }))).toEqual(['delete_alarm']);
  });

  const earlier = { id: 'c', type: 'function', function: { name: 'refund_order', arguments: '{}' } };
  test.each([
    ['no tool would be left', {}, { tools: TOOLS.slice(0, 1) }],
    ['the history calls the tool', { messages: [{ role: 'assistant', tool_calls: [earlier] }] }, {}],
    ['the request names it', { user: 'Use refund_order on 1042.' }, {}],
    ['the system prompt names it', {}, { agent: { system: 'Refunds go through refund_order.' } }],
    ['a call is forced', {}, { agent: { request: { tool_choice: 'required' } } }],
  ])('is named as not run where %s', (_, change, more) => {
    const { notRun } = plan([{ ...REFUND, ...change }], undefined, more);
    expect(notRun.map(({ variant }) => variant)).toContain('removed');
  });
});
