export class Tuple {
  constructor(readonly items: PythonValue[]) {}
}

/** Keeps its keys in the order written, even those that look like numbers. */
export type Dict = Map<PythonValue, PythonValue>;

/** A value as Python tells its kinds apart: an `int` is a bigint, and a `float` a number. */
export type PythonValue = null | boolean | string | bigint | number | PythonValue[] | Tuple | Dict;

export type Kind = 'null' | 'bool' | 'str' | 'int' | 'float' | 'list' | 'tuple' | 'dict';

export interface PythonCall {
  name: string;
  args: Map<string, PythonValue>;
}
