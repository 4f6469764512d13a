import type { JsonObject } from './base/json';
import type { Location, Range, WorkspaceEdit } from 'vscode-languageserver';
import type { Json } from './base/json';
import type { Estimate } from './eval/jobs/estimate';
import type { RunEvent } from './eval/jobs/events';
import type { JobOptions } from './eval/jobs/job';
import type { SuiteJob } from './eval/jobs/kinds/suite';
import type { Tried } from './eval/jobs/kinds/try';
import type { Case, ExpectedCall } from './eval/cases/case';
import type { Candidate, Improvement } from './eval/results/improvement';
import type { Severity } from './lint/rule';
import type { FaultCause } from './models/fault';
import type { ModelChoice } from './models/model';
import type { Attempt, TrialKey } from './eval/results/record-parts';
import type { Run } from './eval/results/record';
import type { TrialFilter } from './eval/results/filter';
import type { RunFigures } from './eval/results/history';
import type { Conversion } from './tools/convert/convert';
import type { SignInOffer } from './tools/mcp/account';
import type { Grant } from './tools/mcp/oauth';
import type { ServerInput } from './tools/mcp/server';

export { SERVER_SCHEME } from './tools/readers/candidate';
export { COMPANION_KINDS, COMPANIONS, companionKindOf, looksLike, type CompanionKind } from './config/companions';
export { PROBE_CHOICES, probeHas, probesThat } from './config/probes';
export { KNOWN_PROVIDERS } from './models/providers/registry';
export { EDITOR, MAX_REPLY_BYTES, type Progress } from './models/model';
export { isMatcher, mismatches } from './eval/cases/matchers';
export { reasonsFor, VERDICTS } from './eval/results/verdicts';
export { disputeLookup, disputesOf, isHeeded } from './eval/results/disputed';
export { routeOf } from './eval/results/route';
export { isRunOfLogs, isSameTrial } from './eval/results/record-parts';
export { MAX_STEP_TEXT, routeLines } from './eval/results/view/route-lines';
export { plainText } from './eval/results/view/text';
export { printable } from './report/terminal';
export { FORMAT_SENSITIVITY } from './eval/results/suite-weights';
export type { Conversion, Estimate, Improvement, RunEvent, SuiteJob, TrialFilter, Tried };
export type LiveMode = NonNullable<JobOptions['live']>['mode'];

/** The commands that the server's lenses and code actions name. Their one argument is a `Selection`, unless said. */
export const COMMANDS = {
  benchmark: 'toolgauge.benchmark',
  benchmarkLive: 'toolgauge.benchmarkLive',
  probeTool: 'toolgauge.probeTool',
  listTools: 'toolgauge.listTools',
  scoreLogs: 'toolgauge.scoreLogs',
  /** Takes `{file, filter}`: a run file, and a `TrialFilter` on it. */
  showCalls: 'toolgauge.showCalls',
  /** Takes `{file, tool}`: a run file, and the tool to improve from its failures there. */
  improve: 'toolgauge.improve',
} as const;

/** A request to the client: an `EditorRequest`, to be met with an `EditorAnswer`. It may be cancelled. */
export const ASK_EDITOR_MODEL = 'toolgauge/askEditorModel';

/**
 * A request to the client: a `WorkspaceEdit` of open documents, to apply and save. It is met with an `Answer<boolean>`,
 * which is false if a document has changed since.
 */
export const SAVE_EDIT = 'toolgauge/saveEdit';

/** Requests to the client, which come only after an MCP server that the user chose to reach has answered 401. */
export interface SignInRequests {
  /** Asks the user. The result is the address at which their browser reaches the callback, or null if they decline. */
  'toolgauge/offerSignIn': { params: SignInOffer; result: string | null };
  'toolgauge/openSignIn': { params: { url: string }; result: boolean };
  /** `url` is the server's. A grant holds tokens, and belongs in secret storage. */
  'toolgauge/loadGrant': { params: { url: string }; result: Grant | null };
  'toolgauge/saveGrant': { params: { url: string; grant: Grant }; result: null };
}

export interface Selection {
  /** The document that holds the toolset. */
  uri: string;
  /** Probe only this tool's cases. The other tools are still offered. */
  tool?: string;
  /** Run only these cases. They are asked afresh, and their replies are not cached. */
  caseIds?: string[];
  /** Default: the default probes. */
  probes?: string[];
  /** Those of an earlier run, to be asked again in place of new drafts. */
  safetyRequests?: Run['header']['safetyRequests'];
  /** Run only this many cases, spread over the tools. */
  sample?: number;
  /** Trials of each case. */
  repeat?: number;
  /** In place of a run, judge the conversations in these files. That takes no model. */
  logs?: string[];
  /** In place of a run, draft into the toolset's scenario file. */
  draft?: 'scenarios';
  /** The `uri` of a server that has been listed. Its definitions are probed in place of those in the source. */
  server?: string;
  /** The editor is to ask for a `LiveConsent` of this mode. By itself, it allows no call. */
  live?: LiveMode;
}

/** What the user agreed to in a dialog. A job is refused unless all of it is still true. It is never stored. */
export interface LiveConsent extends Pick<ServerItem, 'uri' | 'shown'> {
  mode: LiveMode;
  /** Those that may be called. */
  tools: string[];
  inputs: Record<string, string>;
}

/** What a run asks: a toolset's cases, or a public suite's. */
export type Runnable = Selection | (SuiteJob & { caseIds?: undefined });

export function isSuite(runnable: Runnable): runnable is SuiteJob {
  return 'folder' in runnable;
}

/** An MCP server that the workspace declares. */
export interface ServerItem {
  /** Its document, which is also what a `Selection` of it names. */
  uri: string;
  name: string;
  /** The command or URL, to show before anything is started. */
  shown: string;
  inputs: ServerInput[];
  /** Its tools have been asked for, and are known. */
  isListed: boolean;
}

export interface FindingItem {
  rule: string;
  severity: Severity;
  message: string;
  location: Location;
}

export interface ToolsetItem {
  name: string;
  /** What a `Selection` of it names. */
  uri: string;
  /** Where its tools come from, in a few words. */
  detail: string;
  /** Set when its tools come from a server alone. It has none until that is listed. */
  server?: ServerItem;
  /** The config pairs its files with a server. */
  isPaired?: boolean;
  tools: { name: string; location: Location; isPartial: boolean; findings: FindingItem[] }[];
  /** Those that belong to no tool. */
  findings: FindingItem[];
}

/** What a run would be based on. */
export interface Sources {
  /** The tools whose definitions could not be read whole from their source. */
  partial: string[];
  /** The server that the selection is, or that the config pairs with it. It must be listed before the run. */
  server?: ServerItem;
  /** The workspace's servers, to offer for partial definitions. */
  servers: ServerItem[];
}

/** Why a request could not be met, in one message that says what to do. */
export interface Refusal {
  cause: FaultCause | 'input';
  message: string;
}

export type Answer<T> = { value: T } | { refusal: Refusal };

/** Who is asked in a run. */
export interface Asking {
  model: ModelChoice;
  /** Drafts cases in place of `model`. */
  draftModel?: ModelChoice;
  /** Asks even for the replies that the cache holds: for all, or for those from before `since`, in epoch milliseconds. */
  afresh?: boolean | { since: number };
  /** The run file to finish, in place of a new run. */
  resume?: string;
  /** Without it, no tool is called. */
  consent?: LiveConsent;
}

export interface RunEnd {
  /** The path of the run file, or of the drafts. Absent when the run ended before its first trial did. */
  file?: string;
  /** Why the run ended early. */
  stopped?: Refusal | 'cancelled';
}

/** A run in the project's runs folder. */
export interface HistoryItem extends RunFigures {
  file: string;
  model: string;
}

/** A toolset's cases or its scenarios, as they stand in their file now. */
export interface CaseList {
  uri: string;
  cases: (Pick<Case, 'id' | 'origin' | 'disputed'> & {
    probe?: string;
    tool?: string;
    request: string;
    range: Range;
  })[];
}

/** Widens a case, so that a route passes. */
export interface RouteEdit {
  type: 'also';
  case: string;
  /** The route's calls, which must all be valid. They are not written. */
  sent?: { tool: string; args: JsonObject }[];
  /** These three are added to the case's `also`, `free` and `via`. */
  calls?: ExpectedCall[];
  free?: { tool: string; parameter: string }[];
  via?: string[];
  /** These two are no longer demanded. */
  before?: string[];
  confirm?: boolean;
  /** It ends the case's dispute. */
  settles?: boolean;
}

export type CaseEdit =
  | { type: 'accept' | 'delete'; case: string }
  | RouteEdit
  /** With `messages`, the case is that conversation, and `user` only names it. */
  | {
      type: 'add';
      user: string;
      messages?: Case['messages'];
      results?: Case['results'];
      expect: ExpectedCall[];
      /** The faulty reply of which `expect` is the valid part. The right calls are worked out from it. */
      attempt?: Attempt;
    };

export interface ImproveParams extends Asking {
  /** The run whose failures the proposer reads. */
  file: string;
  selection: Selection;
  tool: string;
  /** Tries the candidates of this inconclusive result again, on further fresh cases. */
  more?: Improvement;
}

/** Client to server. All take a cancellation token. */
export interface Requests {
  /** Searches the workspace. It starts no server. With `afresh` it reads the disk, whatever the watcher has told. */
  'toolgauge/toolsets': { params: { afresh?: boolean }; result: ToolsetItem[] };
  'toolgauge/sources': { params: Selection; result: Answer<Sources> };
  /** Reaches a server, lists its tools and ends it. Refused unless `shown`, as the user saw it, is still true. */
  'toolgauge/listServer': {
    params: { uri: string; shown: string; inputs: Record<string, string> };
    result: Answer<{ tools: number }>;
  };
  /** The listed server of a selection, and the tools that a live job could call. It starts nothing. */
  'toolgauge/callable': {
    params: { selection: Selection; mode: LiveMode };
    result: Answer<{ server: ServerItem; tools: string[] }>;
  };
  /** The text of a server's document, or null until it is listed. */
  'toolgauge/serverText': { params: { uri: string }; result: string | null };
  /** Sends nothing. Without a model, it knows of no cost and no cached reply. */
  'toolgauge/estimate': { params: Runnable & Partial<Asking>; result: Answer<Estimate> };
  /** Drafts cases if there are none, then runs. Sends `toolgauge/runEvent` meanwhile. */
  'toolgauge/run': { params: { runId: string; selection: Runnable } & Partial<Asking>; result: RunEnd };
  'toolgauge/listModels': { params: ModelChoice; result: Answer<string[]> };
  'toolgauge/readRun': { params: { file: string }; result: Answer<Run> };
  /** The panel as one offline page, compared with the run file `baseline` if there is one. */
  'toolgauge/runHtml': { params: { file: string; baseline?: string }; result: Answer<string> };
  /** The toolset in this workspace that a run file, even one from CI, is about. Null if there is none, or no telling which. */
  'toolgauge/runSource': { params: { file: string }; result: Selection | null };
  /** The runs of the selection's toolset, or of the whole workspace, newest first. */
  'toolgauge/history': { params: { selection?: Selection }; result: HistoryItem[] };
  'toolgauge/cases': { params: Selection; result: Answer<CaseList> };
  'toolgauge/scenarios': { params: Selection; result: Answer<CaseList> };
  /** Writes nothing: the editor applies the edit, so that it can be undone. */
  'toolgauge/editCase': { params: { selection: Selection; edit: CaseEdit }; result: Answer<WorkspaceEdit> };
  /** Those of the edits that stand in their case files now. */
  'toolgauge/heldEdits': { params: { edits: { selection: Selection; edit: CaseEdit }[] }; result: Answer<CaseEdit[]> };
  'toolgauge/try': {
    params: { selection: Selection; user: string } & Pick<Asking, 'model' | 'consent'>;
    result: Answer<Tried>;
  };
  /** A command that sends a trial's last request again. It holds no key. */
  'toolgauge/curl': { params: { file: string; trial: TrialKey; model: ModelChoice }; result: Answer<string> };
  /** Sends nothing. */
  'toolgauge/estimateImprove': { params: ImproveParams; result: Answer<Estimate> };
  /** Writes nothing. Sends `toolgauge/runEvent` with its progress meanwhile. */
  'toolgauge/improve': { params: ImproveParams & { runId: string }; result: Answer<Improvement> };
  /** Refused if any definition has changed since the candidate was tried. */
  'toolgauge/improveEdit': {
    params: { selection: Selection; original: Improvement['original']; candidate: Candidate };
    result: Answer<WorkspaceEdit>;
  };
  /** Where a tool, or the parameter at a JSON Pointer into its arguments, is defined now. */
  'toolgauge/locate': {
    params: { uri: string; server?: string; tool: string; parameter?: string };
    result: Location | null;
  };
  /** A document's tools in another envelope. The notes say what that one cannot express. */
  'toolgauge/convert': { params: { uri: string; as: Conversion }; result: Answer<{ value: Json; notes: string[] }> };
}

/** Server to client. */
export interface Notifications {
  'toolgauge/runEvent': { runId: string; event: RunEvent };
  /** `toolgauge/toolsets` may now answer otherwise. */
  'toolgauge/changed': object;
}
