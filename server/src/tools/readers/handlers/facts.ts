import type { Token } from '../code/extraction';

export type Scalar = string | number | boolean;

/** A place in a handler, as an index into `HandlerFacts.places`. */
export interface Placed {
  place: number;
}

export interface KeyRead extends Placed {
  key: string;
}

/** Code that fails every call whose argument is not among `accepted`. */
export interface Refusal extends KeyRead {
  accepted: Scalar[];
}

/** What the code takes for an argument that is left out. */
export interface Fallback extends KeyRead {
  value: Scalar;
}

/** What a tool's code is seen to do with its arguments. What could not be followed is left out. It holds no node. */
export interface HandlerFacts {
  places: Token[];
  /** The parameters that are surely never read, each with the start of the handler. */
  unread: KeyRead[];
  /** The keys that it takes from the arguments for their own sake, declared or not. */
  reads: KeyRead[];
  refusals: Refusal[];
  fallbacks: Fallback[];
  /** Where a call of the tool is refused, since the code that dispatches its siblings lacks it. */
  undispatched?: Placed;
}
