import { resolve } from 'node:path';
import { InputError } from '../../base/errors';
import { figure, plural } from '../../base/text';
import { doubtsAbout, withScenarios } from '../../eval/jobs/dialogues';
import { scoreTranscripts, type Scored } from '../../eval/jobs/recorded';
import { newRunPath } from '../../eval/runner/state-folder';
import { writeRun } from '../../eval/runner/write';
import { callsOnlyUnknownTools } from '../../eval/logs/judge';
import { readTranscript } from '../../eval/logs/read';
import { tell } from '../output';
import { tellSaved } from '../run-options';
import { openBaseline, showRuns, type ShowOptions } from '../show-runs';
import type { SourceOptions } from '../source';
import { subjectOf } from '../subject';

export interface ScoreOptions extends SourceOptions, ShowOptions {
  tools?: string[];
  scenarios?: string;
  out?: string;
}

export async function score(paths: string[], options: ScoreOptions): Promise<number> {
  const { tools = [], scenarios, out } = options;
  if (tools.length === 0 && options.mcp === undefined)
    throw new InputError("Name the agent's tools, with --tools or --mcp.");
  const baseline = openBaseline(options);
  const subject = await withScenarios(await subjectOf(tools, options), scenarios && resolve(scenarios));
  const offered = subject.tools.map(({ name }) => name);
  const transcripts = [...new Set(paths.map((path) => resolve(path)))].map((path) => readTranscript(path, offered));
  const named = new Set(transcripts.flatMap(({ recordings }) => recordings.flatMap(({ scenario }) => scenario ?? [])));
  for (const doubt of await doubtsAbout(subject, named)) tell(doubt);
  const { run, leftOut } = await scoreTranscripts(subject, transcripts, process.env);
  tellLimits({ run, leftOut });

  const file = out === undefined ? newRunPath(subject.project.root, run.header) : resolve(out);
  tellSaved(writeRun(file, run));
  return showRuns([run], options, baseline);
}

function tellLimits({ run: { trials }, leftOut: { earlierRequests, withoutAgent } }: Scored): void {
  if (earlierRequests > 0)
    tell(`Counted ${plural(earlierRequests, 'earlier request')} as part of the longer conversations that repeat them.`);
  if (withoutAgent > 0) tell(`Left out ${plural(withoutAgent, 'conversation')} in which the agent never replies.`);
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
