import { existsSync } from 'node:fs';
import { InputError } from '../../base/errors';
import { isOnDisk } from '../../base/files';
import { isObject } from '../../base/json';
import { code } from '../../base/text';
import type { Ambiguity, Paraphrases } from '../cases/case';
import { caseFaults } from '../cases/faults';
import { readCaseFile } from '../cases/file';
import { companionPath } from '../cases/place';
import { caseWarnings } from '../cases/warnings';
import type { Project } from '../../config/project';
import { lintFile } from '../../lint/engine';
import { configuredRisks, irreversibleTools } from '../../tools/side-effects/irreversible';
import { sideEffectOf, type SideEffect } from '../../tools/side-effects/side-effect';
import type { ToolsWithCases } from '../improve/task';
import type { Fault } from '../scenarios/faults';
import type { readScenarioFile } from '../scenarios/file';
import type { SafetyRequest } from '../verdicts/conversation';
import { readFromDisk, type SourceReader } from '../../base/syntax/source';
import type { ToolDefinition } from '../../tools/definition';
import { instructionsText } from '../../tools/instructions';
import { locate } from '../../tools/locate';
import { definitionOf } from '../../tools/portable';
import { partialTools, type Tool, type ToolPath, type Toolset } from '../../tools/toolset';
import { UnusableSchema, validatorFor } from '../../base/schema/validator';

/** What is benchmarked: a toolset, with the cases and the agent of its case file. */
export interface Subject extends ToolsWithCases {
  casePath: string;
  paraphrases: Paraphrases;
  /** All that the case file has, also those that have lapsed. */
  ambiguities: Ambiguity[];
  /** What in the case file may not do what its author meant, each with its place. */
  warnings?: string[];
  riskSources: Record<string, SideEffect['from']>;
  scenarioFile?: ReturnType<typeof readScenarioFile> & { path: string; warnings: Fault[] };
  /** Once they have been drafted for a run. */
  safetyRequests?: SafetyRequest[];
  /** The ones that were wanted and could not be drafted. */
  safetyGaps?: Pick<SafetyRequest, 'tool' | 'variant'>[];
}

/** Throws an `InputError`, with its place, for whatever would keep a reply from being judged. */
export function openSubject(
  toolset: Toolset,
  project: Project,
  casePath?: string,
  read: SourceReader = readFromDisk,
): Subject {
  const tools = definitionsOf(toolset);
  const path = casePath ?? companionPath('cases', toolset, project);
  const subject = { project, toolset, tools, ...risksOf(toolset, project), casePath: path };
  const instructions = instructionsText(toolset.instructions);
  const told = instructions === undefined ? {} : { instructions };
  if (casePath === undefined && !existsSync(path))
    return { ...subject, hasCaseFile: false, agent: told, cases: [], paraphrases: {}, ambiguities: [] };

  const file = readCaseFile(path, project, read, tools);
  const [fault] = caseFaults(
    file.cases,
    tools,
    partialTools(toolset),
    irreversibleTools(toolset, project),
    subject.risks,
  );
  if (fault) throw file.errorAt(fault.path, fault.message, fault.part);
  const { agent, cases, paraphrases, ambiguities } = file;
  const warnings = [
    ...file.warnings,
    ...caseWarnings(cases, subject.risks).map((each) => file.errorAt(each.path, each.message, each.part).message),
  ];
  return { ...subject, hasCaseFile: true, agent: { ...agent, ...told }, cases, paraphrases, ambiguities, warnings };
}

function risksOf(toolset: Toolset, project: Project): Pick<Subject, 'risks' | 'riskSources'> {
  const configured = configuredRisks(toolset, project);
  const effects = toolset.tools.map(({ spec }) => ({
    tool: spec.name,
    ...sideEffectOf(spec, configured.get(spec.name)),
  }));
  return {
    risks: Object.fromEntries(effects.map(({ tool, risk }) => [tool, risk])),
    riskSources: Object.fromEntries(effects.map(({ tool, from }) => [tool, from])),
  };
}

/** The tools that count as writes by their wording alone. */
export function guessedWritesOf({ risks, riskSources }: Subject): string[] {
  return Object.keys(risks).filter((name) => risks[name] === 'write' && riskSources[name] === 'wording');
}

function refusal(tool: Tool, path: ToolPath, message: string): InputError {
  const { source, span } = locate(tool, path);
  return source.errorAt(span, message);
}

/** A server may be someone else's, so a tool of it that cannot be offered does not stop the run. */
export function isLeftOut({ list, spec }: Tool): boolean {
  return !isOnDisk(list.source.path) && (spec.name === '' || !isObject(spec.parameters ?? {}));
}

function definitionsOf({ files, tools }: Toolset): ToolDefinition[] {
  for (const { source, problems } of files) if (problems[0]) throw source.errorAt(problems[0], problems[0].message);
  const definitions = new Map<string, ToolDefinition>();
  for (const tool of tools.filter((each) => !isLeftOut(each))) {
    const { name, parameters } = tool.spec;
    if (name === '') throw refusal(tool, ['name'], 'This tool needs a name.');
    if (parameters !== undefined && !isObject(parameters))
      throw refusal(tool, ['parameters'], `The schema of ${code(name)} must be an object.`);
    const definition = definitionOf(tool.spec);
    const namesake = definitions.get(name);
    // Code may register only one of two namesakes, and then the first is as good a guess as any.
    if (namesake && tool.code) continue;
    if (namesake && JSON.stringify(namesake) !== JSON.stringify(definition)) {
      const isApart = namesake.native?.namespace?.name !== definition.native?.namespace?.name;
      throw refusal(
        tool,
        ['name'],
        isApart
          ? `Two tools are named ${code(name)}, in different namespaces. Cases name a tool without its namespace, so rename one, or give each namespace a toolset of its own.`
          : `Two tools are named ${code(name)}, so their calls cannot be told apart. Rename one.`,
      );
    }
    definitions.set(name, definition);
  }
  return [...definitions.values()];
}

/** Compiles the schemas that replies will be judged by, so that a broken one costs no request. */
export function checkJudgeable({ toolset, tools }: Subject, names: ReadonlySet<string>): void {
  for (const { name, parameters } of tools.filter((tool) => names.has(tool.name))) {
    try {
      validatorFor(parameters).breaches({});
    } catch (error) {
      const tool = toolset.tools.find((each) => each.spec.name === name);
      if (!(error instanceof UnusableSchema) || !tool) throw error;
      const { source } = tool.list;
      const errors = lintFile({ source, tools: [tool], problems: [] }).filter(({ severity }) => severity === 'error');
      const finding = errors.find(({ rule }) => rule === 'uncheckable-schema') ?? errors[0];
      const lead = `Calls to ${code(name)} cannot be judged`;
      throw finding
        ? finding.source.errorIn(finding.range, `${lead}. ${finding.message}`)
        : refusal(tool, ['parameters'], `${lead}: ${error.message}.`);
    }
  }
}
