import { Argument, Command, InvalidArgumentError, Option } from 'commander';
import { description, version } from '../../../package.json';
import { InputError } from '../base/errors';
import { TARGETS } from '../config/names';
import { inertInCi } from '../report/terminal';
import { MAX_SHARDS, type Shard } from '../eval/results/record';
import { CONVERSIONS } from '../tools/convert/names';
import { APIS } from '../models/model';
import { expandGlobs } from './paths';
import type { PlayOptions } from './run-job';
import type { SourceOptions } from './source';

const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];
const commaList = (value: string, earlier: string[] = []): string[] => [
  ...earlier,
  ...value
    .split(',')
    .map((item) => item.trim())
    .filter(Boolean),
];

function wholeNumber(least: number, most = Number.MAX_SAFE_INTEGER): (value: string) => number {
  return (value) => {
    if (/^\d+$/.test(value) && Number(value) >= least && Number(value) <= most) return Number(value);
    throw new InvalidArgumentError(
      `Give a whole number ${most < Number.MAX_SAFE_INTEGER ? `from ${least} to ${most}` : `of at least ${least}`}.`,
    );
  };
}

function amount(value: string): number {
  if (/^(\d+\.?\d*|\.\d+)$/.test(value)) return Number(value);
  throw new InvalidArgumentError('Give a number of US dollars, such as 0.50.');
}

function shard(value: string): Shard {
  const [index = 0, count = 0] = /^\d+\/\d+$/.test(value) ? value.split('/').map(Number) : [];
  if (index >= 1 && index <= count && count <= MAX_SHARDS) return { index, count };
  throw new InvalidArgumentError(`Give i/n, such as 2/4, with i from 1 to n and n at most ${MAX_SHARDS}.`);
}

function oneOfTargets(value: string, earlier: string[] = []): string[] {
  const targets = commaList(value, earlier);
  if (targets.every((target) => TARGETS.some((known) => known === target))) return targets;
  throw new InvalidArgumentError(`The targets are ${TARGETS.join(', ')}.`);
}

/** Refuses flags that cannot hold together, before any work is done. */
function checkUsage({
  dryRun,
  gate,
  batchOut,
  batchIn,
  live,
  format = 'text',
}: Partial<PlayOptions & SourceOptions>): void {
  if (live && (batchOut ?? batchIn) !== undefined)
    throw new InputError(
      'A batch is answered later, so its calls cannot go to a server. Leave out --live, or the batch.',
    );
  if (gate && dryRun) throw new InputError('--dry-run judges nothing, so --gate could not pass. Leave one out.');
  if (gate && batchOut !== undefined && !batchIn)
    throw new InputError('--batch-out judges nothing, so --gate could not pass. Give --gate with --batch-in.');
  if (dryRun && format !== 'text' && format !== 'json')
    throw new InputError(`--dry-run prints text or json, and has no ${format} format.`);
}

function formatOption(...formats: string[]): Option {
  return new Option('--format <format>', 'how to print the result').choices(formats).default('text');
}

function callsModel(command: Command): Command {
  return command
    .option('--model <provider:name>', 'the model, such as openai:NAME, ollama:NAME or local (repeatable)', collect)
    .option('--draft-model <provider:name>', 'the model that drafts cases (default: the first --model)')
    .option('--base-url <url>', "the server's address, in place of the provider's own")
    .option('--header <"Name: value">', 'a header for every request (repeatable)', collect)
    .option('--token-command <command>', 'a program that prints a bearer token, run again when that expires')
    .addOption(new Option('--api <api>', 'the API to speak; prompt is for models without tool calling').choices(APIS))
    .option('--concurrency <n>', 'requests at once', wholeNumber(1, 1000))
    .option('--no-cache', 'neither read nor keep cached replies')
    .option('--max-requests <n>', 'stop before sending more than this, retries included', wholeNumber(0))
    .option('--max-cost <dollars>', 'stop before spending more than this; needs `prices` in toolgauge.json', amount)
    .option('--timeout <seconds>', 'how long to wait for one reply (default: 300)', wholeNumber(1, 86_400))
    .option('--dry-run', 'print the requests and tokens that it would take, and send nothing');
}

function readsServer(command: Command): Command {
  return command
    .option(
      '--mcp <command or URL>',
      "take the tools from a running MCP server; with source files, show them on the source's lines",
    )
    .option('--mcp-header <"Name: value">', 'a header for that server (repeatable)', collect);
}

function callsServer(command: Command): Command {
  return readsServer(command).addOption(
    new Option(
      '--live <mode>',
      "send the model's calls to that server: `read` for tools declared read-only, `all` for a disposable server",
    ).choices(['read', 'all']),
  );
}

function showsRun(command: Command): Command {
  return command
    .addOption(formatOption('text', 'json', 'junit', 'markdown', 'html'))
    .option('--baseline <run>', 'compare with this run, case by case')
    .option('--gate', 'exit with 1 unless the gates pass, and on a regression from --baseline');
}

function playsTrials(command: Command, strata: string): Command {
  return showsRun(callsModel(command))
    .option('--sample <n>', `only this many cases, spread over the ${strata}`, wholeNumber(1))
    .option('--repeat <n>', 'trials of each case', wholeNumber(1, 1000))
    .option('--seed <n>', 'the seed of samples and format changes (default: 1)', wholeNumber(0))
    .option('--shard <i/n>', 'only this part of the run; `report` merges the parts', shard)
    .option('--out <file>', 'where to write the run (default: .toolgauge/runs)')
    .option('--resume <run>', 'finish this run: its missing and errored trials')
    .option('--batch-out <file>', 'write the requests as OpenAI Batch JSONL, and send nothing')
    .option('--batch-in <file>', "take the replies from a batch's output (repeatable)", collect);
}

type Action<Args extends unknown[], Result> = (...args: Args) => Promise<Result> | Result;

/** Each command loads its own code, so that none pays for another's. What it returns is the exit code. */
function loading<Args extends unknown[]>(load: () => Promise<Action<Args, number>>): Action<Args, void> {
  return async (...args) => {
    process.exitCode = await (await load())(...args);
  };
}

export function createProgram(): Command {
  const program = new Command('toolgauge').description(description).version(version).exitOverride();
  program.configureOutput({ outputError: (message, write) => write(inertInCi(message)) });
  program.hook('preAction', (_, command) => checkUsage(command.opts()));
  program.hook('preAction', (_, command) => expandGlobs(command));

  readsServer(program.command('lint'))
    .description('check tool definitions')
    .argument('[paths...]', "files, folders, or toolsets' names for their files")
    .addOption(
      new Option('--target <target>', "whose limits apply (repeatable, or a comma list; default: the envelope's)")
        .choices(TARGETS)
        .argParser(oneOfTargets),
    )
    .option('--fix', 'apply the fixes that keep the meaning')
    .option('--max-warnings <n>', 'exit with 1 if there are more warnings', wholeNumber(0))
    .addOption(formatOption('text', 'json', 'sarif', 'github'))
    .action(loading(async () => (await import('./commands/lint')).lint));

  readsServer(program.command('tools'))
    .description("print a toolset in a provider's envelope")
    .argument('[source...]', "files, a folder or a toolset's name")
    .addOption(new Option('--as <envelope>', 'the envelope to write').choices(CONVERSIONS).default('mcp'))
    .action(loading(async () => (await import('./commands/tools')).tools));

  callsModel(
    callsServer(program.command('cases'))
      .description('draft cases for a toolset, or top them up')
      .argument('[source...]', "files, a folder or a toolset's name"),
  )
    .option('--cases <file>', 'the case file to top up (default: beside the toolset)')
    .option('--scenarios <file>', 'draft scenarios into this file, in place of cases')
    .option(
      '--per-tool <n>',
      'cases that each tool should have, or scenarios if it writes (default: 3)',
      wholeNumber(1, 100),
    )
    .option('--language <language>', "the language of the requests (default: the toolset's)")
    .option('--verbose', 'print each refused draft with the reason, as a line of JSON')
    .action(loading(async () => (await import('./commands/cases')).cases));

  playsTrials(
    callsServer(program.command('run'))
      .description('benchmark a toolset against a model')
      .argument('[source...]', "files, a folder or a toolset's name"),
    'tools',
  )
    .option('--cases <file>', 'the case file (default: beside the toolset; drafted if there is none)')
    .option('--scenarios <file>', 'the scenario file (default: beside the toolset, if there is one)')
    .option('--probes <a,b>', 'the probes to run; baseline always does', commaList)
    .option('--tool <name>', "only this tool's cases, with all tools offered (repeatable)", collect)
    .option('--case <id>', 'only this case, asked afresh (repeatable)', collect)
    .option('--failed <run>', 'only the cases that failed or errored in this run, asked afresh')
    .action(loading(async () => (await import('./commands/run')).run));

  showsRun(
    readsServer(program.command('score'))
      .description('judge recorded conversations, without calling a model')
      .argument(
        '<transcripts...>',
        'logs of an API, a framework, a tracer or a coding agent, or τ-bench or τ² result files',
      )
      .option('--tools <source>', "the agent's tools: a file, a folder or a toolset's name (repeatable)", collect),
  )
    .option('--scenarios <file>', 'the scenario file (default: beside the toolset, if there is one)')
    .option('--out <file>', 'where to write the run (default: .toolgauge/runs)')
    .action(loading(async () => (await import('./commands/score')).score));

  playsTrials(
    program
      .command('suite')
      .description('run a public suite, with its official verdicts')
      .addArgument(new Argument('<suite>', 'which one').choices(['bfcl', 'acebench']))
      .argument('<folder>', "your copy of the suite's data"),
    'categories',
  )
    .option('--category <name>', 'only this category (repeatable, or a comma list)', commaList)
    .addOption(new Option('--language <language>', "ACEBench's language (default: both)").choices(['en', 'zh']))
    .addOption(
      new Option('--replies <file or folder>', 'judge these saved replies, with no model (repeatable)')
        .argParser(collect)
        .conflicts(['repeat', 'resume', 'batchOut', 'batchIn']),
    )
    .action(loading(async () => (await import('./commands/suite')).suite));

  showsRun(
    program.command('report').description('show saved runs, and merge shards').argument('<runs...>', 'run files'),
  )
    .option('--out <file>', 'save the merged run')
    .action(loading(async () => (await import('./commands/report')).report));

  callsModel(
    callsServer(program.command('improve'))
      .description("propose edits from a run's failures, and try them on fresh cases")
      .argument('<run>', 'a run file'),
  )
    .option('--tool <name>', 'the tool to improve (repeatable; default: the worst)', collect)
    .option('--write', 'write the best edit into the source, if it came out better')
    .option('--looks <n>', 'draft more cases while the result is inconclusive, up to this many rounds', wholeNumber(1))
    .addOption(formatOption('text', 'json'))
    .action(loading(async () => (await import('./commands/improve')).improve));

  program
    .command('lsp')
    .description('start the language server, for any editor')
    .requiredOption('--stdio', 'talk over standard input and output')
    // Editors add this one; the server library reads both from the command line itself.
    .addOption(new Option('--clientProcessId <pid>').hideHelp())
    .action(async () => {
      await import('../lsp/main');
    });

  return program;
}
