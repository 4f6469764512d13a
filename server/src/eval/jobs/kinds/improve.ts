import { InputError } from '../../../base/errors';
import { displayPath, replaceText } from '../../../base/files';
import { applyTextEdits } from '../../../base/syntax/edit';
import { readFromDisk } from '../../../base/syntax/source';
import { code } from '../../../base/text';
import type { ModelRequest } from '../../../models/model';
import type { ToolDefinition } from '../../../tools/definition';
import type { Case } from '../../cases/case';
import { draftingPlan } from '../../drafting/draft';
import type { Explorer } from '../../exploring';
import { withoutChangedCases, worstTool } from '../../improve/failures';
import { draftJobOf, earlierCases, followUpQuotas, quotasOf, type Quotas } from '../../improve/fresh';
import { improveTool, isReplay } from '../../improve/improve';
import { MAX_CANDIDATES, proposalRequest } from '../../improve/prompt';
import type { Improvement } from '../../results/improvement';
import { openTask, type ImproveTask } from '../../improve/task';
import { acceptedChanges } from '../../improve/write';
import type { Run } from '../../results/record';
import { sum } from '../../results/statistics/statistics';
import type { Dispatcher } from '../../runner/dispatcher';
import { draftRequests, estimateTrials, totalOf, type Estimate } from '../estimate';
import { progressOf, tellerOf, type Tell } from '../events';
import { modelRouteOf } from '../header';
import type { JobOptions, Plan } from '../job';
import type { JobServer } from '../live';
import type { Models } from '../models';
import { prepareTrials } from '../prepare';
import { playRuns, type Prepared } from '../run';
import { checkJudgeable, guessedWritesOf, type Subject } from '../subject';

export { acceptedChanges };

interface ImproveJob {
  subject: Subject;
  /** The run whose failures the proposer reads. */
  run: Run;
  /** Default: the worst. */
  tools?: string[];
  /** How many times an inconclusive result is tried, each time on further fresh cases. */
  looks?: number;
  /** An inconclusive result to go on from. */
  earlier?: Improvement;
  /** Proposals and drafts go through the cache too, so that asking again gives the same result. */
  replays?: boolean;
  /** The user has not named the model. A run file holds no endpoint, and a forgotten one would send the tools elsewhere. */
  needsSameRoute?: boolean;
  /** Has each tool's best edit written, into the subject as this reads it then. */
  writeInto?: () => Promise<Subject>;
}

export interface ImproveEstimate extends Estimate {
  about: { tools: string[]; model: string; drafter: string; isReplay: boolean };
}

type OpenTask = ImproveTask & { subject: Subject };

export async function planImprove(
  job: ImproveJob,
  options: JobOptions,
  models: Models,
  server: JobServer,
): Promise<Plan<Improvement, ImproveEstimate>> {
  const { run, looks = 1, replays, writeInto } = job;
  const { listen, read = readFromDisk } = options;
  const tell = tellerOf(options);
  let { subject } = job;
  const live = await server.for(subject);
  const open = (name: string, earlier = job.earlier): OpenTask => {
    const task = openTask(subject, read, run, name, earlier, live?.tools);
    checkJudgeable(subject, new Set([name, ...task.rivals.map((rival) => rival.name)]));
    return { ...task, subject: { ...subject, ...task.subject } };
  };
  const names = [...new Set(job.tools ?? [worstTool(withoutChangedCases(run, subject))])];
  const tasks = names.map((name) => open(name));
  const { model: runsModel, route } = run.header;
  const agent = await models.agent('An edit is tried on one model. Give --model once.', { runsModel });
  if (job.needsSameRoute && modelRouteOf(agent.model).digest !== route?.digest) {
    throw new InputError(
      `This run reached ${code(runsModel)} by another endpoint, API or headers than would be used now. Name the model with --model, and its endpoint with --base-url, --api and --header.`,
    );
  }
  const drafter = await models.drafter({ runsModel });
  const model = agent.model.id;
  const drafting = { drafter, explorer: await server.explorerFor(subject), guessedWrites: guessedWritesOf(subject) };

  function look(task: OpenTask): Promise<Improvement> {
    const tryOut = async (definitions: ToolDefinition[], cases: Case[], earlier: Run[] = []): Promise<Run[]> => {
      const tried = new Set(earlier.flatMap(({ trials }) => trials.map((trial) => trial.case)));
      const runs = (await runsOf(task, definitions, cases, agent)).map((each) => ({
        ...each,
        pending: each.pending.filter(({ key }) => !tried.has(key.case)),
      }));
      await playRuns(runs, { agent, live }, { message: 'Trying the edits', listen });
      return runs.map(({ soFar }, index) => ({
        ...soFar,
        trials: [...(earlier[index]?.trials ?? []), ...soFar.trials],
      }));
    };
    return improveTool(task, { model, ...drafting, replays, tryOut, onProgress: progressOf(options) });
  }

  return {
    async estimate() {
      for (const note of tasks.flatMap(({ notes }) => notes)) tell(note);
      const estimates = await Promise.all(tasks.map((task) => estimateTask(task, agent, drafter, drafting.explorer)));
      return {
        ...totalOf(estimates),
        followUp: totalOf(estimates.flatMap(({ followUp }) => followUp ?? [])),
        trialsMs: sum(estimates.map(({ trialsMs = 0 }) => trialsMs)) || undefined,
        about: {
          tools: names,
          model,
          drafter: drafter.model.id,
          isReplay: tasks.some((task) => isReplay(task, drafter)),
        },
      };
    },
    async execute(give) {
      for (const name of names) {
        let result = await look(open(name));
        for (let taken = 1; taken < looks && result.candidates[0]?.outcome === 'inconclusive'; taken++)
          result = await look(open(name, result));
        try {
          // The files may have been edited meanwhile, and the next tool is tried beside what is written now.
          if (writeInto) result.written = writeBest(result, await writeInto(), tell);
        } finally {
          give(result);
        }
        if (writeInto && result.written !== undefined && name !== names.at(-1)) subject = await writeInto();
      }
    },
  };
}

/** For each definition in the original's place: each case once and as written, with the whole toolset on offer. */
function runsOf(task: OpenTask, definitions: ToolDefinition[], fresh: Case[], agent: Dispatcher): Promise<Prepared[]> {
  const { subject, original } = task;
  const cases = fresh.map(({ probe, ...rest }) => rest);
  const toolsets = definitions.map((definition) =>
    subject.tools.map((tool) => (tool === original ? definition : tool)),
  );
  return Promise.all(toolsets.map((tools) => prepareTrials({ ...subject, tools, cases }, { probes: [] }, agent)));
}

/** Counts on as many candidates as may be proposed. */
async function estimateTask(
  task: OpenTask,
  agent: Dispatcher,
  drafter: Dispatcher,
  explorer?: Explorer,
): Promise<Estimate> {
  const { subject, original, earlier, pace } = task;
  const definitions =
    earlier?.candidates.map(({ definition }) => definition) ?? Array.from({ length: MAX_CANDIDATES }, () => original);
  const estimate = async (quotas: Quotas, kept: Case[], proposals: ModelRequest[]): Promise<Estimate> => {
    const job = draftJobOf(task, quotas, earlierCases(task));
    const { requests, placeholders } = explorer?.plan(job) ?? draftingPlan(job);
    const runs = await runsOf(task, [original, ...definitions], [...kept, ...placeholders], agent);
    const drafts = draftRequests(
      [...proposals, ...requests],
      proposals.length * MAX_CANDIDATES + placeholders.length,
      drafter,
    );
    const trials = runs.flatMap(({ pending }) => pending);
    return estimateTrials(trials, [agent], drafts);
  };
  const others = subject.tools.filter((tool) => tool !== original).map(({ name }) => name);
  const first = await estimate(quotasOf(task), earlierCases(task), earlier ? [] : [proposalRequest(task)]);
  const trialMs = pace.model === agent.model.id ? pace.trialMs : undefined;
  return {
    ...first,
    trialsMs: trialMs && Math.ceil((first.requests - first.draftRequests) / agent.concurrency) * trialMs,
    followUp: await estimate(followUpQuotas([undefined, ...others]), [], []),
  };
}

/** Writes the best candidate that came out better and can be written, and gives its index. */
function writeBest({ tool, original, candidates }: Improvement, subject: Subject, tell: Tell): number | undefined {
  const index = candidates.findIndex(({ outcome, unwritable }) => outcome === 'better' && unwritable === undefined);
  const best = candidates[index];
  if (!best) {
    const why = candidates[0]?.outcome === 'better' ? candidates[0].unwritable : 'No edit came out better.';
    tell(`Nothing was written for ${code(tool)}. ${why ?? ''}`);
    return undefined;
  }
  for (const [source, edits] of acceptedChanges(subject, readFromDisk, original, best)) {
    replaceText(source.path, applyTextEdits(source.text, edits));
    tell(`Wrote edit ${index + 1} of ${code(tool)} to ${displayPath(source.path)}.`);
  }
  return index;
}
