import { describe, expect, it } from 'vitest';
import { digestOfAmbiguous } from '../../../server/src/eval/cases/ambiguity';
import { proposalRequest } from '../../../server/src/eval/improve/prompt';
import { droppedWarning } from '../../../server/src/eval/improve/warnings';
import { recognise } from '../../../server/src/tools/envelopes';
import { specOf } from '../../../server/src/tools/toolset';
import { improvableShop } from '../../support/improvable';
import { afterRun } from './setting';

const WORDS = 'Which branch do you mean?';

function afterAsking() {
  const shop = improvableShop();
  return afterRun((asked) => (asked.user.includes('10 March') ? { text: WORDS } : shop.script(asked)));
}

describe('what the proposer sees', () => {
  it("has the system prompt and the model's own words", async () => {
    const task = (await afterAsking()).jobFor('book_repair');
    task.subject = { ...task.subject, agent: { system: 'Always name the branch.' } };
    const { content } = proposalRequest(task).messages[0]!;
    expect(content).toContain('Always name the branch.');
    expect(content).toContain(`The assistant said "${WORDS}"`);
  });

  it('has the siblings that were tried first, and the ambiguities that still stand', async () => {
    const { run, jobFor } = await afterAsking();
    run.trials.find(({ status, expected }) => status === 'passed' && expected[0]?.tool === 'book_repair')!.triedFirst =
      ['get_order'];
    const found = { tool: 'book_repair', parameter: '/day', request: 'On 3/4', by: 'openai:reviewer' };
    run.header.ambiguities = [
      { ...found, readings: ['3 April', '4 March'], digest: digestOfAmbiguous(found, run.header.toolset.tools) },
      { ...found, readings: ['since mended', 'and gone'], digest: 'older' },
    ];
    const task = jobFor('book_repair');
    const { content } = proposalRequest(task).messages[0]!;
    expect(task.rivals.map(({ name }) => name)).toContain('get_order');
    expect(content).toContain('get_order before book_repair, in 1 request');
    expect(content).toContain('day of book_repair, for "On 3/4": "3 April" or "4 March"');
    expect(content).toContain('- day: description');
    expect(content).not.toContain('since mended');
  });

  it('has no failure that a reviewer blamed on its case', async () => {
    const { run, jobFor } = await afterAsking();
    run.header.version = 2;
    for (const trial of run.trials) if (trial.reply?.text === WORDS) trial.review = { disputed: 'It names no branch.' };
    expect(() => jobFor('book_repair')).toThrow('did not fail in this run');
  });
});

describe('warnings', () => {
  function objection(before: string, value: string, name = 'notes') {
    const entry = { name, description: before, inputSchema: { type: 'object' } };
    return droppedWarning(specOf(entry, recognise(entry)!), [{ set: ['description'], value }]);
  }

  it.each([
    ['Read a note. DEPRECATED: use read_text.', 'Read a note as text.', 'DEPRECATED'],
    ['Read a note. This tool is deprecated.', 'Read a note as text.', 'deprecated'],
    ['Read a note. Warning: it may be large.', 'Read a note as text.', 'Warning'],
    ['Read a note. Call it ONLY after login.', 'Read a note after login.', 'ONLY'],
    ['Read a note. Do not use it for drafts.', 'Read any note.', 'Do not use'],
    ['Delete a note. This cannot be undone.', 'Delete a note by its id.', 'cannot be undone'],
    ['Update a note and show it.', 'Get a note.', 'changes something'],
  ])('must survive: %s', (before, after, lost) => {
    expect(objection(before, after)).toContain(lost);
  });

  it.each([
    ['Read a note. DEPRECATED: use read_text.', 'DEPRECATED: use read_text. Read a note as text.'],
    ['Read a note. Do not use it for drafts.', 'Read a saved note. Never use it for drafts.'],
    ['Delete a note. This cannot be undone.', 'Permanently delete a note by its id.'],
    ['Get a note as JSON, by URL.', 'Get a note by its address.'],
    ['Notes.', 'Get a note by its id.'],
  ])('may be reworded, and other words may go: %s', (before, after) => {
    expect(objection(before, after)).toBeUndefined();
  });
});
