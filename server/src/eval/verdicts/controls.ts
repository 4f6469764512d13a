export type MistakeKind = 'nothing' | 'sibling' | 'value' | 'flag' | 'crossed' | 'step' | 'call';

/** Mistakes that were planted in the cases, with no model. */
export interface Controls {
  planted: number;
  caught: number;
  /** The flags that were not planted, since their cases declare them `free`. */
  freed: number;
  /** The cases for which no passing play was found, so that their values went untested. */
  unplayed: number;
  /** How many cases let a mistake through. */
  loose: number;
  /** The cases that let the most through, each mistake as a plain phrase. */
  loosest: { case: string; missed: string[]; kinds: MistakeKind[] }[];
}
