/** The message of anything that was thrown. */
export function textOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Hands a failure in the background to a user's handler. A handler that throws stops nothing either. */
export function report(error: Error, onError: (error: Error) => void = console.error): void {
  try {
    onError(error);
  } catch (thrown) {
    console.error(thrown);
  }
}
