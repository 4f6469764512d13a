import { groupBy } from '../base/collections';
import { InputError } from '../base/errors';
import { displayPath, portablePath } from '../base/files';
import { code, didYouMean } from '../base/text';
import { type Run, type RunHeader, type TrialRecord } from '../run/record';
import { ScenarioFault } from '../scenarios/fault';
import { judgeRecordings, type Judged } from '../scenarios/recorded/judge';
import type { Transcript } from '../scenarios/recorded/read';
import { EMPTY_SET, verdictOf } from '../scenarios/referee';
import { SCENARIO_PROBE } from '../scenarios/scenario';
import { thresholdsOf } from '../score/gates';
import { headerOpening, scenarioEntry } from './prepare';
import { DEFAULT_SEED } from './scope';
import { checkJudgeable, type Subject } from './subject';

/** The `probe` of a conversation that has no outcome. */
const RECORDED_PROBE = 'recorded';

/** A run of conversations that have already happened: one trial each, and no request. */
export async function scoreTranscripts(subject: Subject, transcripts: readonly Transcript[]): Promise<Run> {
  const { tools, risks, scenarioFile: file } = subject;
  const recordings = transcripts.flatMap((transcript) => transcript.recordings);
  const calls = recordings.flatMap(({ messages }) => messages.flatMap((message) => message.calls));
  checkJudgeable(subject, new Set(calls.map(({ tool }) => tool)));
  for (const transcript of transcripts) checkScenarioIds(transcript, subject);

  let judged: Judged[];
  try {
    judged = await judgeRecordings(recordings, { set: file?.set ?? EMPTY_SET, tools, risks });
  } catch (error) {
    throw error instanceof ScenarioFault && file ? file.errorAt(error.path, error.message) : error;
  }
  const trials = trialsOf(judged);
  const [model, ...others] = new Set(recordings.map((recording) => recording.model));
  return { header: headerOf(subject, trials, (others.length === 0 && model) || 'recordings'), trials };
}

function checkScenarioIds({ path, recordings }: Transcript, { scenarioFile: file }: Subject): void {
  if (!file) return;
  const known = file.set.scenarios.map(({ id }) => id);
  for (const [index, { scenario }] of recordings.entries()) {
    if (scenario === undefined || known.includes(scenario)) continue;
    throw new InputError(
      `${displayPath(path)}: Conversation ${index + 1} names the scenario ${code(scenario)}, which ${displayPath(file.path)} lacks.${didYouMean(scenario, known)}`,
    );
  }
}

function trialsOf(judged: readonly Judged[]): TrialRecord[] {
  return [...groupBy(judged, ({ id }) => id).values()].flatMap((repeats) =>
    repeats.map(({ id, conversation }, repeat) => ({
      case: id,
      probe: conversation.outcome ? SCENARIO_PROBE : RECORDED_PROBE,
      variant: null,
      repeat,
      ...verdictOf(conversation),
      offer: 0,
      messages: [],
    })),
  );
}

function headerOf(subject: Subject, trials: readonly TrialRecord[], model: string): RunHeader {
  const { project, tools, scenarioFile: file } = subject;
  const tasks = new Set(trials.filter(({ probe }) => probe === SCENARIO_PROBE).map((trial) => trial.case));
  const entries = new Map(file?.set.scenarios.map((each) => [each.id, scenarioEntry(each)]));
  return {
    ...headerOpening(subject, model),
    agent: {},
    cases: [],
    ...(file && { scenarioFile: { path: portablePath(project.root, file.path), digest: file.digest } }),
    scenarios: [...tasks].map((id) => entries.get(id) ?? { id }),
    settings: {
      probes: [...new Set(trials.map(({ probe }) => probe))],
      seed: DEFAULT_SEED,
      repeat: trials.reduce((most, { repeat }) => Math.max(most, repeat + 1), 1),
      thresholds: thresholdsOf(project.config.gates),
    },
    planned: trials.length,
    notRun: [],
    changedTools: [],
    offers: [tools.map((_, index) => index)],
  };
}
