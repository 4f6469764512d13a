import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { editing } from './editing.mjs';
import { lint } from './lint.mjs';
import { live } from './live.mjs';
import { logs } from './logs.mjs';
import { repository } from './repository.mjs';
import { run } from './run.mjs';
import { scenarios } from './scenarios.mjs';
import { suites } from './suites.mjs';
import { wires } from './wires.mjs';

/**
 * Each topic is given a scratch folder, and yields `{label, ms, against, againstMs, ratio}`,
 * `{label, mb, mostMb}`, or `{label, lacks}` without the data that it needs.
 */
const TOPICS = { lint, repository, editing, run, wires, live, logs, scenarios, suites };

function judged({ ms, against, againstMs, ratio, mb, mostMb }) {
  if (mostMb) return { isMet: mb < mostMb, measured: `${mb.toFixed(0)} MB at most`, target: `${mostMb} MB` };
  return {
    isMet: ms <= ratio * againstMs,
    measured: `${ms.toFixed(1)} ms, ${(ms / againstMs).toFixed(2)}× ${against} (${againstMs.toFixed(1)} ms)`,
    target: `${ratio}×`,
  };
}

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(TOPICS);
if (!chosen.every((name) => Object.hasOwn(TOPICS, name))) {
  console.error(`The topics are ${Object.keys(TOPICS).join(', ')}.`);
  process.exit(2);
}

const folder = mkdtempSync(join(tmpdir(), 'toolgauge-bench-'));
try {
  for (const name of chosen) {
    for await (const { label, lacks, ...figures } of TOPICS[name](folder)) {
      if (lacks) {
        console.log(`skip  ${label}: it needs ${lacks}`);
        continue;
      }
      const { isMet, measured, target } = judged(figures);
      console.log(`${isMet ? 'ok  ' : 'MISS'}  ${label}: ${measured}; target ${target}`);
      if (!isMet) process.exitCode = 1;
    }
  }
} finally {
  rmSync(folder, { recursive: true, force: true });
}
