import { existsSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { CLI, interleaved, measuredNode, percentile } from './measure.mjs';

const DATA = resolve(process.env.TOOLGAUGE_DATA ?? join(import.meta.dirname, '../../../shared/data'), 'bfcl');
const ROUNDS = 7;
const PARSE = `for (const path of process.argv.slice(1))
  for (const line of require('node:fs').readFileSync(path, 'utf8').split('\\n')) if (line) JSON.parse(line);`;

export async function* suites(folder) {
  if (!existsSync(DATA)) {
    yield { label: 'Judging recorded BFCL replies', lacks: DATA };
    return;
  }
  const files = [DATA, join(DATA, 'possible_answer')].flatMap((each) =>
    readdirSync(each)
      .filter((name) => name.endsWith('.json') && !name.includes('format_sensitivity'))
      .map((name) => join(each, name)),
  );
  const recorded = join(DATA, 'recorded');
  for (const model of readdirSync(recorded).filter((name) => existsSync(join(recorded, name, 'verdicts.jsonl')))) {
    const replies = join(recorded, model, 'verdicts.jsonl');
    const [ms, againstMs] = await interleaved(ROUNDS, [
      () => measuredNode([CLI, 'suite', 'bfcl', DATA, '--replies', replies, '--format', 'json'], folder),
      () => measuredNode(['--eval', PARSE, ...files, replies], folder),
    ]).then((times) => times.map((each) => percentile(each, 0.5)));
    yield { label: `Judging the BFCL replies of ${model}`, ms, against: 'parsing the files', againstMs, ratio: 10 };
  }
}
