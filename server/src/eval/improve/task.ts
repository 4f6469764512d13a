import { hash } from 'node:crypto';
import { InputError } from '../../base/errors';
import { isSameJson } from '../../base/json';
import { code, didYouMean } from '../../base/text';
import type { Risk } from '../../config/names';
import type { Project } from '../../config/project';
import { standingAmbiguities } from '../cases/ambiguity';
import type { Agent, Ambiguity, Case } from '../cases/case';
import { nearestSibling } from './nearest-sibling';
import { asRecordedBy } from '../results/native';
import type { Run } from '../results/record';
import { summarizeUsage } from '../results/usage';
import { isConversation } from '../results/verdicts';
import type { SourceReader } from '../../base/syntax/source';
import type { ToolDefinition } from '../../tools/definition';
import type { Tool, Toolset } from '../../tools/toolset';
import {
  confusedWith,
  failuresOf,
  triedFirstWith,
  withoutChangedCases,
  type Failure,
  type TriedFirst,
} from './failures';
import { serverErrorsOf, type ServerError } from './server-errors';
import type { Candidate, Improvement } from '../results/improvement';

const MAX_RIVALS = 3;

export interface ToolsWithCases {
  project: Project;
  toolset: Toolset;
  tools: ToolDefinition[];
  risks: Record<string, Risk>;
  agent: Agent;
  cases: Case[];
  hasCaseFile: boolean;
}

/** One tool to improve, as it is written now, with what a run showed of it. */
export interface ImproveTask {
  subject: ToolsWithCases;
  read: SourceReader;
  tool: Tool;
  original: ToolDefinition;
  /** With none, its only trouble is the server's errors, and edits are judged by those. */
  failures: Failure[];
  serverErrors: ServerError[];
  triedFirst: TriedFirst[];
  /** Those of the run that concern it, and still stand. */
  ambiguities: Ambiguity[];
  /** The siblings that it is most easily mixed up with, the likeliest first. */
  rivals: ToolDefinition[];
  /** The cases of the run and of the case file. No fresh case may copy one. */
  known: Case[];
  notes: string[];
  /** The median time of a trial in the run, on the run's model. */
  pace: { model: string; trialMs?: number };
  /** The result whose candidates get a further look. */
  earlier?: Improvement;
}

export function toolNamed({ toolset, tools }: ToolsWithCases, name: string): Pick<ImproveTask, 'tool' | 'original'> {
  const tool = toolset.tools.find(({ spec }) => spec.name === name);
  const original = tools.find((each) => each.name === name);
  if (tool && original) return { tool, original };
  const names = tools.map((each) => each.name);
  throw new InputError(`The toolset has no tool ${code(name)}.${didYouMean(name, names)}`);
}

export function siblingsDigest({ tools }: ToolsWithCases, name: string): string {
  return hash('sha256', JSON.stringify(tools.filter((each) => each.name !== name))).slice(0, 16);
}

/** A verdict is of the whole toolset, and so holds only while every definition stands. */
export function checkUnchanged(
  subject: ToolsWithCases,
  tested: ToolDefinition,
  { siblings }: Pick<Candidate, 'siblings'>,
): void {
  const { name } = tested;
  if (!isSameJson(toolNamed(subject, name).original, tested))
    throw new InputError(`${code(name)} has changed since these edits were tried. Improve it afresh.`);
  if (siblingsDigest(subject, name) !== siblings)
    throw new InputError(`Another tool has changed since these edits were tried. Improve ${code(name)} afresh.`);
}

/** Throws an `InputError` for whatever would make the requests a waste. `callable` are the tools that a live server takes now. */
export function openTask(
  current: ToolsWithCases,
  read: SourceReader,
  run: Run,
  name: string,
  earlier?: Improvement,
  callable?: readonly string[],
): ImproveTask {
  const { header } = run;
  const subject = current.hasCaseFile
    ? current
    : { ...current, agent: { ...header.agent, instructions: current.agent.instructions } };
  const { tool, original } = toolNamed(subject, name);
  for (const candidate of earlier?.candidates ?? []) checkUnchanged(subject, earlier?.original ?? original, candidate);
  const standing = withoutChangedCases(run, subject);
  const failures = failuresOf(standing, name);
  const serverErrors = serverErrorsOf(standing, name);
  const isOnlyRefused = failures.length === 0 && serverErrors.length > 0;
  if (isOnlyRefused && !callable?.includes(name)) {
    const how = callable
      ? 'It may not be called now: one that is not declared read-only takes --live all, on a disposable server.'
      : 'Give --live.';
    throw new InputError(
      `The only trouble of ${code(name)} is that the server refused its calls, and only the server can show whether an edit helps. ${how}`,
    );
  }
  if (failures.length === 0 && !isOnlyRefused) {
    throw new InputError(
      failuresOf(run, name).length > 0
        ? `The cases in which ${code(name)} failed have since been changed or deleted. Run them again first.`
        : `${code(name)} did not fail in this run, so there is nothing to improve from.`,
    );
  }

  const triedFirst = triedFirstWith(standing, name);
  const ambiguities = standingAmbiguities(header.ambiguities ?? [], subject.tools).filter((each) =>
    [each.tool, each.sibling].includes(name),
  );
  const mixedUp = [
    ...confusedWith(name, failures),
    ...ambiguities.flatMap((each) => [each.tool, each.sibling]),
    ...triedFirst.flatMap(({ tried, meant }) => [tried, meant]),
    nearestSibling(original, subject.tools)?.name,
  ];
  const rivals = [...new Set(mixedUp)]
    .filter((rival) => rival !== name)
    .flatMap((rival) => subject.tools.find((each) => each.name === rival) ?? [])
    .slice(0, MAX_RIVALS);

  const measured = header.toolset.tools.find((each) => each.name === name);
  const notes =
    measured && isSameJson(measured, asRecordedBy(header, original))
      ? []
      : [
          `${code(name)} has changed since the run, so its failures may be out of date. The edits are tried against it as it is now.`,
        ];
  if (isOnlyRefused)
    notes.push(`${code(name)} failed no case, so here a case passes only if the server also refuses no call of it.`);
  const known = [...new Map([...header.cases, ...subject.cases].map((each) => [JSON.stringify(each), each])).values()];
  const ofCases = run.trials.filter((trial) => !isConversation(trial));
  const pace = { model: header.model, trialMs: summarizeUsage(ofCases).latencyMs?.median };
  return {
    subject,
    read,
    tool,
    original,
    failures,
    serverErrors,
    triedFirst,
    ambiguities,
    rivals,
    known,
    notes,
    pace,
    earlier,
  };
}
