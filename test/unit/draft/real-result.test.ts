import { describe, expect, it } from 'vitest';
import { seededRandom } from '../../../server/src/base/random';
import { SourceFile } from '../../../server/src/base/syntax/source';
import { caseFaults } from '../../../server/src/eval/cases/faults';
import { realResult } from '../../../server/src/eval/cases/real-result';
import { withAdditions } from '../../../server/src/eval/cases/write';

const range = (count: number) => [...Array(count).keys()];
const orders = range(500).map((n) => ({
  id: `W${n}`,
  item: n % 100 === 7 ? 'kettle' : 'mug',
  note: 'fine. '.repeat(80),
}));

describe('a real result', () => {
  it('stays whole if it is short, as JSON if it was', () => {
    expect(realResult('[{"id": 1}]')).toEqual([{ id: 1 }]);
    expect(realResult('42')).toBe('42');
    expect(realResult('{"id": 1234567890123456789, "at": 0.12345678901234567}')).toMatchObject({
      id: '1234567890123456789',
      at: expect.any(Number),
    });
  });

  it('stays text where the case quotes its layout', () => {
    expect(realResult('{"id": 1}', { needs: { oldText: '"id": 1' } })).toBe('{"id": 1}');
  });

  it('keeps the needed item of a long list, and its look-alikes', () => {
    const kept = realResult(JSON.stringify({ total: 500, orders }), { needs: { id: 'W407' }, request: 'My kettle' });
    expect(kept).toMatchObject({ total: 500, orders: ['W7', 'W107', 'W207', 'W407'].map((id) => ({ id })) });
  });

  it('keeps the line that a path is made from, and marks the gaps', () => {
    const listing = range(900).map((n) => `[FILE] report${n}.txt`);
    const kept = realResult(listing.join('\n'), { needs: { path: '/data/report811.txt' } });
    expect(kept).toContain('…\n[FILE] report811.txt\n…');
  });

  it('keeps any needed value, in a list, a table or a text, and is short', () => {
    const byId = Object.fromEntries(orders.map(({ id, ...rest }) => [id, rest]));
    const lines = orders.map(({ id, item }) => `${id} is a ${item}.`);
    for (const n of seededRandom(1, 'trim').sample(range(498), 8)) {
      const passage = lines.slice(n, n + 3).join('\n');
      for (const [text, needs, held] of [
        [JSON.stringify(orders), `W${n}`, `"W${n}"`],
        [JSON.stringify({ data: { byId } }), `W${n}`, `"W${n}"`],
        [lines.join(' '), `W${n}`, `W${n} `],
        [lines.join('\n'), passage, JSON.stringify(passage).slice(1, -1)],
      ]) {
        const kept = JSON.stringify(realResult(text, { needs }));
        expect(kept).toContain(held);
        expect(kept.length).toBeLessThan(3000);
      }
    }
  });

  it('hides keys, so that the case file takes it', () => {
    const [token, password] = [`ghp_${'a1'.repeat(15)}`, 'h4'.repeat(10)];
    const list = realResult(JSON.stringify({ key: 'PROJ-1', password, text: `Use ${token} here` }));
    expect(list).toEqual({ key: 'PROJ-1', password: '***', text: 'Use *** here' });
    const tools = [{ name: 'list', parameters: {} }];
    expect(caseFaults([{ id: 'a', user: 'Hi', expect: [], results: { list } }], tools)).toEqual([]);
  });

  it('is announced once at the top of its file', () => {
    const add = (file, id) =>
      withAdditions(file, { cases: [{ id, user: id, expect: [] }], paraphrases: {}, isRealData: true });
    const { text } = add(add(new SourceFile('/a.cases.yaml', 'version: 1\r\n'), 'a'), 'b');
    expect(text).toMatch(/^# This file holds real data.*commit it\.\r\nversion: 1\r\n/);
  });
});
