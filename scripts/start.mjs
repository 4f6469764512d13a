import { spawnSync } from 'node:child_process';

const EXAMPLE = 'examples/bike-shop';
const MODEL_UNAVAILABLE = 'The embedded model did not run, for the reason above.';

const heading = (text) => console.log(`\n== ${text}\n`);
const node = (args, stdout = 'inherit') =>
  spawnSync(process.execPath, args, { stdio: ['ignore', stdout, 'inherit'], encoding: 'utf8' });
const toolgauge = (args, stdout) => node(['dist/cli.mjs', ...args], stdout);

heading('Building the CLI and the extension');
const build = node([process.env.npm_execpath, 'run', '--silent', 'package'], 'ignore');
if (build.status !== 0) process.exit(1);

heading(`toolgauge lint ${EXAMPLE}/tools.json`);
toolgauge(['lint', `${EXAMPLE}/tools.json`]);

heading(`toolgauge run ${EXAMPLE}/tools.json --model local --probes format --sample 5`);
const {
  stdout: report,
  status,
  signal,
} = toolgauge(['run', `${EXAMPLE}/tools.json`, '--model', 'local', '--probes', 'format', '--sample', '5'], 'pipe');
if (report) {
  console.log(`\n${report.trimEnd()}`);
} else {
  heading(
    `${signal ? `The embedded model was ended by ${signal}.` : MODEL_UNAVAILABLE} Below is a RECORDED run, not one made on this machine.`,
  );
  toolgauge(['report', `${EXAMPLE}/recorded-run.jsonl`]);
}

heading('To do this in VS Code');
console.log(`code --install-extension toolgauge.vsix\ncode ${EXAMPLE} ${EXAMPLE}/tools.json`);
// A run that the model could not start has been explained and replaced; one that broke off has not.
process.exitCode = report ? status : 0;
