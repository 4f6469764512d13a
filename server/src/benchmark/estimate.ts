import { memoize } from '../base/collections';
import type { Case } from '../cases/case';
import { briefsOf, type DraftJob } from '../draft/draft';
import { draftRequest } from '../draft/prompt';
import type { ModelRequest } from '../models/model';
import { estimateTokens } from '../toolset/tokens';
import { planRun, type Scope } from './scope';
import type { Subject } from './subject';

export interface Estimate {
  cases: number;
  /** All requests, drafting included. Retries and redrafts come on top. */
  requests: number;
  draftRequests: number;
  /** Input and output together, drafting included. */
  tokens: number;
}

const TOKENS_PER_CALL = 50;
const TOKENS_PER_DRAFT = 80;
const TYPICAL_REQUEST = 'x'.repeat(100);

const toolTokens = memoize((tools: ModelRequest['tools']) => estimateTokens(JSON.stringify(tools)));

function inputTokens({ system = '', messages, tools }: ModelRequest): number {
  return estimateTokens(system + JSON.stringify(messages)) + toolTokens(tools);
}

export function estimateDrafting(job: DraftJob): Estimate {
  const briefs = briefsOf(job);
  const cases = briefs.reduce((sum, brief) => sum + brief.count, 0);
  const tokens = briefs.reduce((sum, brief) => sum + inputTokens(draftRequest(brief)), cases * TOKENS_PER_DRAFT);
  return { cases, requests: briefs.length, draftRequests: briefs.length, tokens };
}

/** Plans the run with stand-ins for the cases that are yet to be drafted. */
export function estimateRun(subject: Subject, scope: Scope, drafting?: DraftJob, models = 1): Estimate {
  const standIns = (drafting ? briefsOf(drafting) : []).flatMap(({ tool, count }) =>
    Array.from({ length: count }, (): Case => ({ id: '', user: TYPICAL_REQUEST, expect: [{ tool: tool.name }] })),
  );
  const { trials, cases } = planRun({ ...subject, cases: [...subject.cases, ...standIns] }, scope);
  const { draftRequests, tokens } = drafting ? estimateDrafting(drafting) : { draftRequests: 0, tokens: 0 };
  const requests = trials.flatMap((trial) => trial.next([]) ?? []);
  return {
    cases: cases.length,
    requests: draftRequests + models * requests.length,
    draftRequests,
    tokens: requests.reduce((sum, request) => sum + models * (inputTokens(request) + TOKENS_PER_CALL), tokens),
  };
}
