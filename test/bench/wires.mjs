import { medians, project, startProvider } from './run.mjs';

const APIS = ['messages', 'gemini', 'converse'];

/** The vendors' own APIs, held to the targets of `run` in fewer rounds. */
export async function* wires(folder) {
  const provider = await startProvider();
  try {
    const against = 'a bare fetch loop';
    let slowLoopMs;
    for (const api of APIS) {
      const [small, large] = [1000, 10_000].map((count) => project(folder, count, provider.origin, api));
      const [loopMs, runMs, rerunMs] = await medians(3, [
        () => small.loop(0),
        () => small.run(0),
        () => small.rerun(0),
      ]);
      yield { label: `${api}: run 1,000 cases at 0 ms`, ms: runMs, against, againstMs: loopMs, ratio: 2.5 };
      yield { label: `${api}: rerun them from the cache`, ms: rerunMs, against, againstMs: loopMs, ratio: 1 };

      slowLoopMs ??= (await medians(1, [() => small.loop(200)]))[0];
      const [slowMs] = await medians(1, [() => small.run(200)]);
      yield { label: `${api}: run 1,000 cases at 200 ms`, ms: slowMs, against, againstMs: slowLoopMs, ratio: 1.15 };
      yield { label: `${api}: run 1,000 cases`, mb: small.peakMb, mostMb: 250 };

      const [ms] = await medians(1, [() => large.run(0)]);
      yield { label: `${api}: run 10,000 cases at 0 ms`, ms, against: '1,000 cases', againstMs: runMs, ratio: 11 };
      yield { label: `${api}: run 10,000 cases`, mb: large.peakMb, mostMb: 500 };
    }
  } finally {
    provider.end();
  }
}
