import { describe, expect, it, vi } from 'vitest';
import { evaluate } from '../../../server/src/eval/scenarios/expression';
import { TooSlow } from '../../../server/src/base/time-limit';
import { ScenarioFault } from '../../../server/src/eval/scenarios/fault';

const run = (expression, input = {}, options = {}) =>
  evaluate(expression, input, { now: '2026-01-20T10:00:00Z', at: ['x'], ...options });

describe('expressions', () => {
  it.each([
    ['$now()', '2026-01-20T10:00:00.000Z'],
    ['$millis()', Date.UTC(2026, 0, 20, 10)],
    ['$now("[Y]")', '2026'],
    ['$fromMillis($toMillis("13:45", "[H]:[m]"))', '2026-01-20T13:45:00.000Z'],
    ['$pad("7", -3, "0") & $pad("a", 4, "xy") & $pad("long", 2)', '007axyxlong'],
    ['$distinct([1, "1", 1, {"a": 1, "b": 2}, {"b": 2, "a": 1}]) ~> $count', 3],
    ['$replace("a1B22", /[a-z](\\d+)/i, "<$1>")', '<1><22>'],
    ['$match("ab ab", /b/).index', [1, 4]],
    ['$ ~> |list|{"n": n + 1}|', { list: [{ n: 3 }, { n: 2 }] }],
    ['list^(n).n', [1, 2]],
    ['$append(list, list[0]).n', [2, 1, 2]],
    ['list[0] = {"n": 2} and list[0] in list', true],
    ['$merge([list[0], {"m": 0 * -1}])', { n: 2, m: 0 }],
    ['[constructor, list.length, list[0].__proto__, $lookup($, "toString")]', []],
  ])('%s', async (expression, result) => {
    expect(await run(expression, { list: [{ n: 2 }, { n: 1 }] })).toStrictEqual(result);
  });

  it('reads a time without a zone as UTC', async () => {
    expect(await run('$now()', {}, { now: '2026-01-20T10:00' })).toBe('2026-01-20T10:00:00.000Z');
  });

  it('draws the same for the same seed only', async () => {
    const draw = (seed) => run('[$random(), $random(), $shuffle([1..20])]', {}, { seed });
    const [first, again, other] = await Promise.all([draw('a'), draw('a'), draw('b')]);
    expect(again).toEqual(first);
    expect(other).not.toEqual(first);
    expect(new Set(first as number[]).size).toBe(22);
  });

  it('leaves its input as it was, and shares it', async () => {
    const input = { empty: [], one: [1], table: { a: {} } };
    expect(await run('[empty{"n": 1}, one[], $count(empty)]', input)).toEqual([{ n: 1 }, 1, 0]);
    await expect(run('table()', input)).rejects.toThrow('non-function');
    expect(input).toStrictEqual({ empty: [], one: [1], table: { a: {} } });
    expect(Object.keys(input.one)).toEqual(['0']);
    expect(await run('table', input)).toBe(input.table);
  });

  it('takes no data for a function', async () => {
    expect(await run('args.id', { args: { _jsonata_lambda: true, id: 1 } })).toBe(1);
  });

  it.each([
    ['1 +', 'Unexpected end'],
    ['$eval("1")', 'not available'],
    ['$sum', 'gives a function'],
    ['1 / 0', 'JSON cannot hold'],
    ['($f := function($n) { 1 + $f($n) }; $f(1))', 'recurses too deeply'],
    ['[1..9000000]', 'more than 1,000,000 items'],
    ['$pad("", 9000000, "long filler")', 'more than 5,000,000 characters'],
    ['$reduce([1..40], function($a, $_) { $a & $a }, "x")', 'more than 5,000,000 characters'],
    ['$string($reduce([1..60], function($a, $_) { {"a": $a, "b": $a} }, 1))', 'more than 40 MB'],
    ['$reduce([1..200], function($a, $_) { {"a": $a} }, 1)', 'deeper than 100'],
  ])('stops %s', async (expression, message) => {
    const fault = await run(expression).catch((error) => error);
    expect(fault).toBeInstanceOf(ScenarioFault);
    expect(fault).toMatchObject({ path: ['x'], message: expect.stringContaining(message) });
  });

  it.each(['$contains($pad("", 50, "a") & "!", /^(a+)+$/)', '$split("x" & $pad("", 50, "a") & "!", /x|(a+)+$/)'])(
    'leaves %s unjudged',
    (expression) => expect(run(expression)).rejects.toBeInstanceOf(TooSlow),
  );

  it('stops an endless loop', async () => {
    let time = 0;
    const clock = vi.spyOn(performance, 'now').mockImplementation(() => time++);
    await expect(run('($f := function() { $f() }; $f())')).rejects.toThrow('more than 5 seconds');
    clock.mockRestore();
  });
});
