/** A fault in what the user gave us. Its message says what is wrong and where, and is shown without a stack. */
export class InputError extends Error {
  override readonly name = 'InputError';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** What `work` gives, or undefined where it throws that kind of error. */
export function unlessThrown<T>(kind: new (...args: never[]) => Error, work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof kind) return undefined;
    throw error;
  }
}

/** What `work` gives, or undefined where it refuses its input. */
export const unlessInputError = <T>(work: () => T): T | undefined => unlessThrown(InputError, work);

/** What `work` gives, or undefined however it fails. */
export function ifPossible<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
