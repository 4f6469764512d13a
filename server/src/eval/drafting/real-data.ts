import type { Json } from '../../base/json';
import type { Draft } from './shown';

/** A live server, as drafting sees it. */
export interface RealData {
  /** What exploring found, as a paragraph for the drafter and the reviewer. */
  found: string;
  /** The draft with the server's answers to the calls that `entry` names, or why the server rules it out. */
  tried(draft: Draft, entry: Json): Promise<Draft | string>;
  /** The case as it is written down, once the `tried` draft has been `settled`. */
  finished(settled: Draft, tried: Draft): Promise<Draft>;
}
