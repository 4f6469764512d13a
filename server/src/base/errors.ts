/** A fault in what the user gave us. Its message says what is wrong and where, and is shown without a stack. */
export class InputError extends Error {
  override readonly name = 'InputError';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
