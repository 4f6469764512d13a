import type { SourceReader } from '../../base/syntax/source';
import type { Config } from '../../config/config';
import type { Project } from '../../config/project';
import type { ModelChoice } from '../../models/model';
import type { OpenOptions } from '../../models/open';
import type { McpServer } from '../../tools/mcp/server';
import type { LiveMode } from '../conversation/live';
import type { Estimate } from './estimate';
import type { Listener } from './events';
import type { CaseAdder } from './save-drafts';

/** How a job is done, whatever its kind. */
export interface JobOptions extends Pick<OpenOptions, 'editor'> {
  /** Brings the cache, the prices, the budget and the runs folder. */
  project: Project;
  signal?: AbortSignal;
  listen: Listener;
  /** The models under test. A job that goes on from a run passes that run's model. An estimate needs none. */
  agents?: (runsModel?: string) => ModelChoice[];
  /** The model that drafts, and that plays a scenario's user and emulated tools. */
  drafter?: (runsModel?: string) => ModelChoice;
  concurrency?: number;
  /** Overrides the project's. */
  budget?: Config['budget'];
  noCache?: boolean;
  /** Asks even for the replies that the cache holds: for all, or for those from before `since`, in epoch milliseconds. */
  afresh?: boolean | { since: number };
  /** The estimate stands for the job, and so brings the warnings that the job would. */
  dryRun?: boolean;
  /** Where the run goes, in place of the runs folder. */
  out?: string;
  /** The run file to finish. */
  resume?: string;
  /** The user has named the model and its address, so a resumed run may go on at another. */
  mayReroute?: boolean;
  /** Requests are written to a file, and replies read from an engine's outputs. Nothing is sent. */
  batch?: {
    requests?: string;
    outputs?: string[];
    /** The command that was given, with one more flag. */
    commandWith?: (flag: string, value: string) => string;
  };
  /** Set only by the user's flag or consent, never by a file. */
  live?: {
    mode: LiveMode;
    server: McpServer;
    /** Those that the user has agreed to, where they were named. No other is called. */
    tools?: readonly string[];
  };
  /** An editor has its own ways to a file that is open. */
  read?: SourceReader;
  addCases?: CaseAdder;
}

/** What a kind of job makes of its input, once that has been checked. */
export interface Plan<Result, Size extends Estimate = Estimate> {
  sendsNothing?: boolean;
  estimate(): Size | Promise<Size>;
  execute(give: (result: Result) => void): Promise<void> | void;
}
