/** What a run's records are made of, for those who show them. Nothing here needs Node, so the panel can bundle it. */
export type { ChatMessage, Reply } from '../../models/model';
export type { ToolDefinition } from '../../tools/definition';
export { messagesOf, type Case, type ExpectedCall } from '../cases/case';
export type { Attempt } from '../verdicts/attempt';
export { caseFromCall, escapedArguments, hasMatcherKey } from '../verdicts/case-from-call';
export { isCall, type Called, type Conversation } from '../verdicts/conversation';
export { isSameTrial, keyOf, type TrialKey } from '../verdicts/trial-key';
export { FAILURE_KINDS, type FailureKind, type Problem } from '../verdicts/verdict';
export { disputedCaseIds, disputeLookup, disputesOf, isHeeded, type Dispute } from './disputed';
export { routeOf, type RouteCall, type RouteStep } from './route';
export { entryFor, inEveryItem, isFreed, isListed, withoutMembers } from '../cases/free';

/** Whether a run judged logs. Those whose conversations all have an outcome differ from played scenarios by having asked no model. */
export function isRunOfLogs({
  route,
  settings: { probes },
}: {
  route?: object;
  settings: { probes: string[] };
}): boolean {
  return probes.includes('recorded') || (route === undefined && probes.includes('scenario'));
}
