import { appendFileSync, mkdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { CLI, measuredNode, timed } from './measure.mjs';

const [FEW, MANY] = [5_000, 50_000];
const FIXTURES = resolve(import.meta.dirname, '../fixtures/logs');

/** A gateway's log: each conversation has four calls, and four requests that repeat its history. */
export async function* logs(folder) {
  const cwd = join(folder, 'logs');
  mkdirSync(cwd);
  const requests = readFileSync(join(FIXTURES, 'openai-request-response.jsonl'), 'utf8');
  const score = async (count) => {
    const log = `${count}.jsonl`;
    for (let order = 0; order < count; order++) appendFileSync(join(cwd, log), requests.replaceAll('1042', order));
    const args = [CLI, 'score', log, '--tools', join(FIXTURES, 'tools.json'), '--format', 'json'];
    let result;
    const ms = await timed(async () => (result = await measuredNode(args, cwd)));
    const { failed } = JSON.parse(result.stdout).counts;
    if (failed !== count) throw new Error(`Of ${count} faulty conversations, ${failed} failed.`);
    return { ms, mb: result.peakMb };
  };
  const [few, many] = [await score(FEW), await score(MANY)];
  const label = 'score 50,000 conversations';
  yield { label, ms: many.ms, against: '5,000', againstMs: few.ms, ratio: 11 };
  yield { label, mb: many.mb, mostMb: 500 };
}
