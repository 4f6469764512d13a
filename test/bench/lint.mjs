import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CLI, interleaved, percentile } from './measure.mjs';
import { toolsetText } from './tools.mjs';

const ROUNDS = 5;

export function node(...args) {
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { env: {}, maxBuffer: Infinity });
  if (status !== 0 && status !== 1) throw new Error(`node ${args.join(' ')} failed: ${stderr}`);
  return stdout;
}

function linter(folder, count) {
  const path = join(folder, `${count}.json`);
  writeFileSync(path, toolsetText(count));
  const run = () => {
    const summary = node(CLI, 'lint', path).subarray(-200).toString();
    if (!summary.includes(`${count.toLocaleString('en')} tools`)) throw new Error(`Not all was linted: ${summary}`);
  };
  return { path, run };
}

export async function* lint(folder) {
  const [small, large] = [linter(folder, 1000), linter(folder, 10_000)];
  const parse = () => node('-e', 'JSON.parse(fs.readFileSync(process.argv[1], "utf8"))', small.path);
  const times = await interleaved(ROUNDS, [parse, small.run, large.run]);
  const [parseMs, smallMs, largeMs] = times.map((each) => percentile(each, 0.5));
  yield {
    label: 'lint 1,000 tools',
    ms: smallMs,
    against: 'a process that parses them',
    againstMs: parseMs,
    ratio: 12,
  };
  yield { label: 'lint 10,000 tools', ms: largeMs, against: '1,000 tools', againstMs: smallMs, ratio: 12 };
}
