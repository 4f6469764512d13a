import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { proposalRequest } from '../../../server/src/eval/improve/prompt';
import { checkProposals } from '../../../server/src/eval/improve/propose';
import { improvableShop } from '../../support/improvable';
import { call } from '../../support/scripted-server';
import { afterRun } from './setting';

async function repairJob() {
  const shop = improvableShop();
  const { jobFor } = await afterRun((asked) =>
    asked.user.includes('10 March') ? call('book_repair', { service: 'brakes', day: '10 March' }) : shop.script(asked),
  );
  return jobFor('book_repair');
}

describe('proposals', () => {
  it.each([
    'Args:\n    day: The day.\n\nReturns:\n    A slot.',
    'Parameters\n----------\nday : str',
    ':param day: The day.\n:returns: A slot.',
  ])("keeps a docstring's sections: %j", async (sections) => {
    const job = await repairJob();
    job.original = { ...job.original, description: `Book.\n\n${sections}` };
    const wanted = `Book a repair slot.\n\n${sections}`;
    for (const description of ['Book a repair slot.', wanted]) {
      const { proposals } = checkProposals(JSON.stringify({ brief: { description } }), job);
      expect(proposals[0]!.definition.description).toBe(wanted);
    }
  });

  it('asks for the parameters at fault, and takes edits to them', async () => {
    const job = await repairJob();
    expect(proposalRequest(job).messages[0]!.content).toContain('- day: description, format, enum, pattern');
    const edit = { description: '', parameters: { day: { description: 'As YYYY-MM-DD. ', format: 'date', enum: [] } } };
    const { proposals, refusals } = checkProposals(`Sure:\n${JSON.stringify({ brief: edit, precise: edit })}`, job);
    expect(refusals).toEqual([]);
    expect(proposals.map(({ edits }) => edits)).toEqual([
      [
        { set: ['parameters', 'properties', 'day', 'description'], value: 'As YYYY-MM-DD.' },
        { set: ['parameters', 'properties', 'day', 'format'], value: 'date' },
      ],
    ]);
    expect(proposals[0]!.definition).toMatchObject({
      description: 'Book a slot in the workshop.',
      parameters: { properties: { day: { type: 'string', format: 'date' } }, required: ['service', 'day'] },
    });
  });

  it('cuts a description that runs on back to whole sentences', async () => {
    const reply = JSON.stringify([{ description: `Book a repair. It takes a day${', and a day'.repeat(40)}` }]);
    expect(checkProposals(reply, await repairJob()).proposals[0]!.definition.description).toBe('Book a repair.');
  });

  it('refuses an edit with its reason', async () => {
    const job = await repairJob();
    const refused: [object, string][] = [
      [{ description: 'book a slot in the  workshop.' }, 'changes nothing'],
      [{ name: 'book', description: 'Book.' }, 'renames the tool'],
      [{ description: { text: 'Book.' } }, 'must be text'],
      [{ parameters: { date: { description: 'The day.' } } }, 'no parameter `date`'],
      [{ parameters: { day: { type: ['string', 'number'] } } }, 'may not set `type`'],
      [{ parameters: { service: { enum: ['puncture', 'brakes', 'paint'] } } }, 'may not set `enum`'],
      [{ parameters: { day: { pattern: '(' } } }, 'adds a lint error'],
      [{ parameters: { day: { format: 'date-time' } } }, 'rules out what a case expects'],
      [{ parameters: { day: { enum: ['today'] } } }, 'rules out what a case expects'],
      [{ parameters: { day: 'Such as 2026-03-10.' } }, 'copies `"2026-03-10"`'],
      [{ description: 'For "book my bike in to have its brakes fixed".' }, 'copies the request'],
    ];
    for (const [edit, reason] of refused) {
      expect(checkProposals(JSON.stringify([edit]), job)).toEqual({
        proposals: [],
        refusals: [expect.stringContaining(reason)],
      });
    }
  });

  it('keeps the names of the tool and its parameters, whatever is proposed', async () => {
    const job = await repairJob();
    const keyword = fc.constantFrom('description', 'format', 'enum', 'pattern', 'type', '__proto__');
    const parameters = fc.dictionary(
      fc.constantFrom('day', 'service', 'constructor'),
      fc.dictionary(keyword, fc.oneof(fc.string(), fc.jsonValue({ maxDepth: 1 })), { maxKeys: 2 }),
    );
    const edit = fc.oneof(fc.record({ description: fc.string(), parameters }), fc.jsonValue({ maxDepth: 2 }));
    fc.assert(
      fc.property(fc.array(edit, { maxLength: 5 }), (edits) => {
        const { proposals } = checkProposals(JSON.stringify(edits), job);
        expect(proposals.length).toBeLessThanOrEqual(3);
        for (const { definition } of proposals) {
          expect(definition).toMatchObject({ name: 'book_repair', parameters: { required: ['service', 'day'] } });
          expect(Object.keys(definition.parameters.properties!)).toEqual(['service', 'day']);
        }
      }),
      { seed: 1, numRuns: 100 },
    );
  });
});
