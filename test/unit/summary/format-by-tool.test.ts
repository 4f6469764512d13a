import { expect, it } from 'vitest';
import { formatByTool } from '../../../server/src/eval/results/format-by-tool';
import { marked, runOf } from './runs';

const noise = { probe: 'format', variant: 'noise' };

it('pairs each change with the cases as written, and blames only the tool at fault', () => {
  const both = { expect: [{ tool: 'find' }, { tool: 'refund' }] };
  const { header, trials } = runOf([...marked('+++-'), ...marked('+---', noise)], {}, { c1: both });
  expect(formatByTool(header, trials)).toMatchObject([
    { tool: 'find', variant: 'noise', mean: -0.5, n: 4 },
    { tool: 'refund', variant: 'noise', mean: 0, n: 1 },
  ]);
});

it('leaves out errored trials and cases derived from a schema', () => {
  const errored = marked('+', { ...noise, error: { cause: 'network', message: 'Reset.' } });
  const { header, trials } = runOf(
    [...marked('+++'), ...errored, ...marked('+--', noise).slice(1)],
    {},
    { c1: { origin: 'schema' } },
  );
  expect(formatByTool(header, trials)).toMatchObject([{ mean: -1, n: 1 }]);
});
