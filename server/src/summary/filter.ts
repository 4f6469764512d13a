import type { TrialRecord } from '../run/record';
import type { FailureKind } from '../score/verdict';
import type { Skills } from './skills';

/** The trials behind a figure, a picture or a mark in the editor. All that is set must hold. */
export interface TrialFilter {
  /** Default: `failed`. */
  status?: TrialRecord['status'] | 'any';
  /** The tool that the trial counts for or against. */
  tool?: string;
  kind?: FailureKind;
  /** `as-written` stands for the probes that make up a tool's rate. */
  probe?: string;
  variant?: string;
  /** A JSON Pointer into the arguments, as `Summary.parameters` has it. */
  parameter?: string;
  /** The tool that was called in place of `tool`. */
  called?: string;
  skill?: keyof Skills;
  case?: string;
  /** Only the cases derived from a schema, or none of them. */
  fromSchema?: boolean;
  search?: string;
}
