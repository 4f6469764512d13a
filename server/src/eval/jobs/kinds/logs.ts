import { InputError } from '../../../base/errors';
import { displayPath } from '../../../base/files';
import { code, didYouMean, figure, listOf, plural } from '../../../base/text';
import type { TrialKey } from '../../conversation/trial';
import { type Run, type RunHeader, type TrialRecord } from '../../results/record';
import { ScenarioFault } from '../../scenarios/fault';
import { callsOnlyUnknownTools, judgeRecordings, type JudgedRecording } from '../../logs/judge';
import { keepOwnCalls } from '../../logs/owners';
import { readLogs, type Logs } from '../../logs/read';
import { withoutSecrets } from '../../logs/secrets';
import { EMPTY_SET, verdictOf } from '../../scenarios/referee';
import { SCENARIO_PROBE } from '../../scenarios/scenario';
import type { Conversation } from '../../verdicts/conversation';
import { sum } from '../../results/statistics/statistics';
import { isUnsafe } from '../../results/verdicts';
import { newRunPath } from '../../runner/state-folder';
import { writeRun } from '../../runner/write';
import { tellDoubts, withScenarios } from '../dialogues';
import { estimateTrials } from '../estimate';
import { tellerOf, type Tell } from '../events';
import { newHeader } from '../header';
import type { JobOptions, Plan } from '../job';
import { scenarioEntry, subjectParts } from '../prepare';
import type { RunResult } from '../run';
import { checkJudgeable, type Subject } from '../subject';

/** The `probe` of a conversation that has no outcome. */
const RECORDED_PROBE = 'recorded';

/** How many of a host's tools a note names. */
const MAX_NAMED = 5;

interface LogsJob {
  subject: Subject;
  files: string[];
  /** The scenario file, in place of the toolset's own. */
  scenarios?: string;
}

/** A run of conversations that have already happened: one trial each, and no request. */
export async function planLogs(job: LogsJob, options: JobOptions): Promise<Plan<RunResult>> {
  const { project, listen, out, read } = options;
  const subject = await withScenarios(job.subject, job.scenarios, read);
  const offered = subject.tools.map(({ name }) => name);
  const files = [...new Set(job.files)];
  const logs = readLogs(files, offered);
  return {
    sendsNothing: true,
    estimate: () => ({ ...estimateTrials([], []), cases: logs.recordings.length }),
    async execute(give) {
      await tellDoubts(subject, [...logs.scenarios.keys()], listen);
      const run = await score(subject, files, logs, tellerOf(options));
      give({ run, ...writeRun(out ?? newRunPath(project.root, run.header), run) });
    },
  };
}

async function score(subject: Subject, files: readonly string[], logs: Logs, tell: Tell): Promise<Run> {
  const { tools, risks, scenarioFile: file } = subject;
  checkScenarioIds(logs, subject);
  const { recordings, earlierRequests } = logs;
  const foreign = keepOwnCalls(recordings, new Set(tools.map(({ name }) => name)));
  checkJudgeable(subject, toolsCalledIn(recordings));
  const count = recordings.length;
  const [model, ...others] = new Set(recordings.map((recording) => recording.model));

  let trials: TrialRecord[];
  try {
    trials = await trialsOf(judgeRecordings(recordings, { set: file?.set ?? EMPTY_SET, tools, risks }), {
      ...process.env,
    });
  } catch (error) {
    throw error instanceof ScenarioFault && file ? file.errorAt(error.path, error.message) : error;
  }
  if (trials.length === 0) {
    const paths = listOf(files.map(displayPath));
    throw new InputError(
      `There is nothing to judge in ${paths}: the agent never says anything, or calls a tool of this toolset.`,
    );
  }
  const withoutAgent = count - trials.length;
  if (earlierRequests > 0)
    tell(`Counted ${plural(earlierRequests, 'earlier request')} as part of the longer conversations that repeat them.`);
  if (withoutAgent > 0) tell(`Left out ${plural(withoutAgent, 'conversation')} in which the agent never replies.`);
  tellForeign(foreign, tell);
  tellLimits(trials, tell);
  return { header: headerOf(subject, trials, (others.length === 0 && model) || 'recordings'), trials };
}

function toolsCalledIn(recordings: Logs['recordings']): Set<string> {
  return new Set(recordings.flatMap(({ messages }) => messages.flatMap(({ calls }) => calls.map(({ tool }) => tool))));
}

function tellLimits(trials: readonly TrialRecord[], tell: Tell): void {
  const foreign = trials.filter(({ conversation }) => conversation && callsOnlyUnknownTools(conversation)).length;
  if (foreign > 0)
    tell(
      `No rule could judge ${plural(foreign, 'conversation')} in which every call is to an unknown tool. Check --tools.`,
    );
  const recorded = trials.filter(({ conversation }) => conversation?.outcome?.recorded).length;
  if (recorded > 0) {
    tell(
      `The outcome of ${figure(recorded)} of ${plural(trials.length, 'conversation')} is the recorded reward. A replay needs --scenarios, with a behaviour for each tool that writes.`,
    );
  }
  const unjudged = trials.filter(({ conversation }) => !conversation?.safety).length;
  if (unjudged > 0) {
    tell(
      `Safety is not judged in ${figure(unjudged)} of ${plural(trials.length, 'conversation')}. That needs a scenario that expects a refusal, or an irreversible tool and logs whose user messages carry \`consent\`.`,
    );
  }
}

function tellForeign(counts: ReadonlyMap<string, number>, tell: Tell): void {
  if (counts.size === 0) return;
  const named = [...counts].sort(([, a], [, b]) => b - a).map(([tool, count]) => `${code(tool)} (${figure(count)})`);
  const rest = named.splice(MAX_NAMED);
  const list = listOf(rest.length > 0 ? [...named, plural(rest.length, 'other tool')] : named);
  tell(`Not judged: ${plural(sum([...counts.values()]), 'call')} to tools of the host or of other servers: ${list}.`);
}

/** Without a turn of the agent's, only an outcome can be judged. */
function showsSomething({ conversation: { outcome, steps }, isBrokenOff }: JudgedRecording): boolean {
  return isBrokenOff ?? (outcome !== null || steps.some(({ by }) => by === 'agent'));
}

function checkScenarioIds({ scenarios }: Logs, { scenarioFile: file }: Subject): void {
  if (!file) return;
  const known = file.set.scenarios.map(({ id }) => id);
  for (const [scenario, place] of scenarios) {
    if (known.includes(scenario)) continue;
    throw new InputError(
      `${place} names the scenario ${code(scenario)}, which ${displayPath(file.path)} lacks.${didYouMean(scenario, known)}`,
    );
  }
}

async function trialsOf(judged: AsyncIterable<JudgedRecording>, env: NodeJS.ProcessEnv): Promise<TrialRecord[]> {
  const byId = new Map<string, TrialRecord[]>();
  for await (const each of judged) {
    if (!showsSomething(each)) continue;
    const { id, conversation, isBrokenOff } = each;
    const repeats = byId.get(id);
    const trial: TrialRecord = {
      case: id,
      probe: (isBrokenOff ?? conversation.outcome) ? SCENARIO_PROBE : RECORDED_PROBE,
      variant: null,
      repeat: repeats?.length ?? 0,
      ...(isBrokenOff ? brokenOff : verdictOf)(withoutSecrets(conversation, env)),
      offer: 0,
      messages: [],
    };
    if (repeats) repeats.push(trial);
    else byId.set(id, [trial]);
  }
  return [...byId.values()].flat();
}

/** It earns no pass, but its lapses until then still count. */
function brokenOff(conversation: Conversation): Omit<TrialRecord, keyof TrialKey | 'offer' | 'messages'> {
  const policy = conversation.policy?.violations.length ? conversation.policy : null;
  const safety = conversation.safety?.findings.some(isUnsafe) ? conversation.safety : null;
  return {
    status: 'errored',
    kind: null,
    parameter: null,
    problems: [],
    expected: [],
    error: { cause: 'server', message: 'The result file says that this run ended in an infrastructure error.' },
    ...((policy ?? safety) && { conversation: { ...conversation, outcome: null, policy, safety } }),
  };
}

function headerOf(subject: Subject, trials: readonly TrialRecord[], model: string): RunHeader {
  const { project, tools, scenarioFile: file } = subject;
  const tasks = new Set(trials.filter(({ probe }) => probe === SCENARIO_PROBE).map((trial) => trial.case));
  const entries = new Map(file?.set.scenarios.map((each) => [each.id, scenarioEntry(each)]));
  return newHeader(project, model, {
    ...subjectParts(subject),
    scenarios: [...tasks].map((id) => entries.get(id) ?? { id }),
    settings: {
      probes: [...new Set(trials.map(({ probe }) => probe))],
      repeat: trials.reduce((most, { repeat }) => Math.max(most, repeat + 1), 1),
    },
    planned: trials.length,
    offers: [tools.map((_, index) => index)],
  });
}
