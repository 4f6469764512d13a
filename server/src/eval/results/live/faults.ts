import { memoize } from '../../../base/collections';
import { refusalIn, type ServedCall } from '../../verdicts/served';
import type { TrialRecord } from '../record';
import { patternsOf } from './messages';

/** The default of its `MAX_MCP_OUTPUT_TOKENS`. */
export const HOST_LIMIT = { host: 'Claude Code', tokens: 25_000 };

export const SERVER_FAULTS = ['refused', 'hidden-error', 'output-schema', 'large-result'] as const;
export type ServerFaultKind = (typeof SERVER_FAULTS)[number];

export const SERVER_FAULT_LABELS: Record<ServerFaultKind, string> = {
  refused: 'refused by the server',
  'hidden-error': 'error sent as a success',
  'output-schema': 'breaks outputSchema',
  'large-result': `too large for ${HOST_LIMIT.host}`,
};

export interface ServerFault {
  kind: ServerFaultKind;
  call: ServedCall;
  /** Empty for a large result. */
  message: string;
  patterns: readonly string[];
}

export const isError = (call: ServedCall): boolean => refusalIn(call) !== undefined;

export const faultsOfCall = memoize((call: ServedCall): ServerFault[] => {
  const messages: Record<ServerFaultKind, string | undefined> = {
    refused: call.error,
    'hidden-error': call.hiddenError,
    'output-schema': call.breach,
    'large-result': call.error === undefined && call.tokens > HOST_LIMIT.tokens ? '' : undefined,
  };
  return SERVER_FAULTS.flatMap((kind) => {
    const message = messages[kind];
    return message === undefined ? [] : { kind, call, message, patterns: patternsOf(message, call.args) };
  });
});

/** The calls to one tool of a live server, or those of them with one fault. */
export interface ServedFilter {
  tool: string;
  kind?: ServerFaultKind;
  pattern?: string;
}

export function servedMatching({ served = [] }: TrialRecord, filter: ServedFilter): ServedCall | undefined {
  const { tool, kind, pattern } = filter;
  const isMeant = (fault: ServerFault): boolean =>
    fault.kind === kind && (pattern === undefined || fault.patterns.includes(pattern));
  return served.find((call) => call.tool === tool && (kind === undefined || faultsOfCall(call).some(isMeant)));
}
