import type { Agent, Case } from '../cases/case';
import { ModelFault } from '../models/fault';
import type { Progress } from '../models/model';
import type { Dispatcher } from '../run/dispatcher';
import type { ToolDefinition } from '../toolset/definition';
import { checkDrafts, type Draft } from './check';
import { caseFromSchema } from './from-schema';
import { draftRequest, type Brief } from './prompt';

export const DEFAULT_CASES_PER_TOOL = 3;
const MAX_ROUNDS = 2;

export interface DraftJob {
  tools: readonly ToolDefinition[];
  /** The tools to draft for. */
  wanted: readonly ToolDefinition[];
  agent: Agent;
  existing: readonly Case[];
  perTool: number;
  language?: string;
}

export interface Drafted {
  cases: Case[];
  /** The tools that got no usable draft, and so a case derived from their schema. */
  fromSchema: string[];
}

/** A first request for each tool that has fewer cases than it should. */
export function briefsOf({ tools, wanted, agent, existing, perTool, language }: DraftJob): Brief[] {
  return wanted.flatMap((tool) => {
    const own = existing.filter(
      (each) => each.origin !== 'schema' && each.expect.some((call) => call.tool === tool.name),
    );
    const count = perTool - own.length;
    return count > 0
      ? [{ tool, tools, agent, count, language, taken: own.flatMap((each) => each.user ?? []), faults: [] }]
      : [];
  });
}

/** Fills `result` tool by tool, so that what was drafted before a fault or a cancellation can still be kept. */
export async function draftCases(
  job: DraftJob,
  dispatcher: Dispatcher,
  result: Drafted,
  onProgress: (progress: Progress) => void,
): Promise<void> {
  const briefs = briefsOf(job);
  const ids = new Set(job.existing.map((each) => each.id));
  const order = new Map(job.tools.map((tool, index) => [tool.name, index]));
  const position = (each: Case): number => order.get(each.expect[0]?.tool ?? '') ?? 0;
  let done = 0;
  const report = (): void => onProgress({ phase: 'draft', message: 'Drafting cases', done, total: briefs.length });

  report();
  await dispatcher.forEach(briefs, async (brief) => {
    const { name } = brief.tool;
    const drafts = await draftForTool(brief, dispatcher);
    result.cases.push(...drafts.map((draft): Case => ({ id: freeId(name, ids), ...draft, origin: 'drafted' })));
    if (drafts.length === 0 && !job.existing.some((each) => each.expect.some((call) => call.tool === name))) {
      result.cases.push({ id: freeId(name, ids), ...caseFromSchema(brief.tool), origin: 'schema' });
      result.fromSchema.push(name);
    }
    result.cases.sort((a, b) => position(a) - position(b));
    done++;
    report();
  });
}

async function draftForTool(first: Brief, dispatcher: Dispatcher): Promise<Draft[]> {
  const kept: Draft[] = [];
  let brief = first;
  for (let round = 0; round < MAX_ROUNDS && brief.count > 0; round++) {
    const { drafts, faults } = checkDrafts(await askForDrafts(brief, dispatcher), brief);
    kept.push(...drafts);
    brief = {
      ...first,
      count: first.count - kept.length,
      taken: [...first.taken, ...kept.map((draft) => draft.user)],
      faults,
    };
  }
  return kept;
}

async function askForDrafts(brief: Brief, dispatcher: Dispatcher): Promise<string> {
  const request = draftRequest(brief);
  let answer = await dispatcher.ask(request);
  // Not every compatible server takes a schema for its reply.
  if (answer instanceof ModelFault && answer.cause === 'rejected-request')
    answer = await dispatcher.ask({ ...request, replySchema: undefined });
  if (!(answer instanceof ModelFault)) return answer.reply.text;
  // A provider's fault says nothing of the tool, so it must not leave a schema case in the user's file.
  if (answer.cause !== 'cut-off') throw answer;
  return '';
}

function freeId(tool: string, ids: Set<string>): string {
  let number = 1;
  while (ids.has(`${tool}-${number}`)) number++;
  ids.add(`${tool}-${number}`);
  return `${tool}-${number}`;
}
