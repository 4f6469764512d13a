import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { stringify } from 'yaml';
import { CLI, interleaved, measuredNode, percentile } from './measure.mjs';
import { toolsetText } from './tools.mjs';

const sibling = (name) => join(import.meta.dirname, name);

export const casesFor = (tools, count) =>
  Array.from({ length: count }, (_, index) => {
    const { name } = tools[index % tools.length];
    const [verb, area, noun] = name.split('_');
    const id = `a-${index}`;
    return {
      id: `case-${index}`,
      user: `Please ${verb} the ${area} ${noun} ${id} for me, when you have a moment.`,
      expect: [{ tool: name, args: { [`${noun}_id`]: id } }],
    };
  });

export const offered = (tools) =>
  tools.map(({ inputSchema, ...tool }) => ({
    type: 'function',
    function: { ...tool, parameters: inputSchema },
  }));

export async function startProvider() {
  const provider = spawn(process.execPath, [sibling('provider.mjs')]);
  const [port] = await Promise.race([once(provider.stdout, 'data'), text(provider.stderr)]);
  return { origin: `http://127.0.0.1:${Number(port)}`, end: () => provider.kill() };
}

/** A project of 30 tools and `count` cases, and the two clients that go through it. */
export function project(folder, count, origin, api = 'chat') {
  const cwd = join(folder, `run-${api}-${count}`);
  const { tools } = JSON.parse(toolsetText(30));
  const cases = casesFor(tools, count);
  mkdirSync(cwd);
  writeFileSync(join(cwd, 'tools.json'), JSON.stringify({ tools }, null, 2));
  writeFileSync(join(cwd, 'tools.cases.yaml'), stringify({ version: 1, cases }));
  writeFileSync(
    join(cwd, 'bare.json'),
    JSON.stringify({ tools: offered(tools), users: cases.map((each) => each.user) }),
  );

  const own = { peakMb: 0 };
  const rerun = async (latency) => {
    const flags = ['--probes', 'baseline', '--concurrency', '16', '--model', 'openai:bench', '--api', api];
    const { stdout, peakMb } = await measuredNode(
      [CLI, 'run', 'tools.json', ...flags, '--base-url', `${origin}/${latency}`],
      cwd,
    );
    if (!stdout.replaceAll(',', '').includes(`${count} passed`)) throw new Error(`Not all passed: ${stdout}`);
    own.peakMb = Math.max(own.peakMb, peakMb);
  };
  return Object.assign(own, {
    rerun,
    run(latency) {
      rmSync(join(cwd, '.toolgauge'), { recursive: true, force: true });
      return rerun(latency);
    },
    loop: (latency) => measuredNode([sibling('fetch-loop.mjs'), `${origin}/${latency}`, 'bare.json'], cwd),
  });
}

export const medians = async (rounds, tasks) =>
  (await interleaved(rounds, tasks)).map((times) => percentile(times, 0.5));

export async function* run(folder) {
  const provider = await startProvider();
  try {
    const [small, large] = [1000, 10_000].map((count) => project(folder, count, provider.origin));
    const against = 'a bare fetch loop';

    const [loopMs, runMs, rerunMs] = await medians(5, [() => small.loop(0), () => small.run(0), () => small.rerun(0)]);
    yield { label: 'run 1,000 cases at 0 ms', ms: runMs, against, againstMs: loopMs, ratio: 2.5 };
    yield { label: 'rerun them from the cache', ms: rerunMs, against, againstMs: loopMs, ratio: 1 };

    const [slowLoopMs, slowMs] = await medians(1, [() => small.loop(200), () => small.run(200)]);
    yield { label: 'run 1,000 cases at 200 ms', ms: slowMs, against, againstMs: slowLoopMs, ratio: 1.15 };
    yield { label: 'run 1,000 cases', mb: small.peakMb, mostMb: 250 };

    const [largeMs] = await medians(1, [() => large.run(0)]);
    yield { label: 'run 10,000 cases at 0 ms', ms: largeMs, against: '1,000 cases', againstMs: runMs, ratio: 11 };
    yield { label: 'run 10,000 cases', mb: large.peakMb, mostMb: 500 };
  } finally {
    provider.end();
  }
}
