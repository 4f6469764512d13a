/** What a run's records are made of, for those who show them. Nothing here needs Node, so the panel can bundle it. */
export type { ChatMessage, Reply } from '../../models/model';
export type { ToolDefinition } from '../../tools/definition';
export { messagesOf, type Case, type ExpectedCall } from '../cases/case';
export { caseFromCall, escapedArguments, hasMatcherKey } from '../verdicts/case-from-call';
export { isCall, type Called, type Conversation } from '../verdicts/conversation';
export { isSameTrial, keyOf, type TrialKey } from '../verdicts/trial-key';
export { FAILURE_KINDS, type FailureKind, type Problem } from '../verdicts/verdict';
export { disputedCaseIds, disputeLookup, disputesOf, isHeeded, type Dispute } from './disputed';
export { routeOf, type RouteCall, type RouteStep } from './route';
export { entryFor, inEveryItem, isFreed, isListed, withoutMembers } from '../cases/free';
