import type { ExpectedCall } from '../cases/case';
import type { ModelRequest, Reply } from '../models/model';
import type { Verdict } from '../score/verdict';
import type { ToolDefinition } from '../toolset/definition';

export interface TrialKey {
  case: string;
  probe: string;
  variant: string | null;
  repeat: number;
}

/** One conversation with the model. The runner knows nothing else of probes. */
export interface Trial {
  key: TrialKey;
  tools: readonly ToolDefinition[];
  /** The calls that the case asks for; a trial that errors is shown under their tools. */
  expected: ExpectedCall[];
  /** What to send after the replies so far, or undefined once the conversation is over. */
  next(replies: readonly Reply[]): ModelRequest | undefined;
  judge(replies: readonly Reply[]): Verdict;
}
