/** What the editor says about a function. */
export interface FunctionHelp {
  readonly name: string;
  readonly signature: string;
  readonly description: string;
  /** The fields that can follow a call, if it has several outputs. */
  readonly outputs?: readonly string[];
  /** The parameters that may be left out, and so are often given by name. */
  readonly options: readonly string[];
}

/** The names that a formula can use. */
export interface Vocabulary {
  readonly functions: readonly FunctionHelp[];
  readonly columns: readonly string[];
}

/** A mistake, with the formula that it was found in. */
export interface Problem {
  readonly formula: string;
  readonly message: string;
  readonly span?: { readonly start: number; readonly end: number };
}
