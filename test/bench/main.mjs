import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { editing } from './editing.mjs';
import { lint } from './lint.mjs';

/** Each topic is given a scratch folder, and yields `{label, ms, against, againstMs, ratio, floorMs?}`. */
const TOPICS = { lint, editing };

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(TOPICS);
if (!chosen.every((name) => Object.hasOwn(TOPICS, name))) {
  console.error(`The topics are ${Object.keys(TOPICS).join(', ')}.`);
  process.exit(2);
}

const folder = mkdtempSync(join(tmpdir(), 'toolgauge-bench-'));
try {
  for (const name of chosen) {
    for await (const { label, ms, against, againstMs, ratio, floorMs = 0 } of TOPICS[name](folder)) {
      const isMet = ms <= Math.max(ratio * againstMs, floorMs);
      const measured = `${ms.toFixed(1)} ms, ${(ms / againstMs).toFixed(1)}× ${against} (${againstMs.toFixed(1)} ms)`;
      const target = `${ratio}×${floorMs ? ` or ${floorMs} ms` : ''}`;
      console.log(`${isMet ? 'ok  ' : 'MISS'}  ${label}: ${measured}; target ${target}`);
      if (!isMet) process.exitCode = 1;
    }
  }
} finally {
  rmSync(folder, { recursive: true, force: true });
}
