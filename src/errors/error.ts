/** Any refusal by the library. `code` is stable and meant for programs; the message is for people. */
export class QuantframeError extends Error {
  override name = 'QuantframeError';
  readonly code: string;

  constructor(code: string, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}
