// What the compiler knows about an expression. None of this exists at run time.
import type { TimeUnit, Value } from '../data/data-type.js';

/** Columns that the compiler cannot see into. They pass every check. */
// biome-ignore lint/suspicious/noExplicitAny: only `any` is assignable both to and from a set of names.
export type Unchecked = any;

/** Stands for the type of a column, until the expression meets a frame. */
export interface Like<Name> {
  readonly like: Name;
}

/** Stands for the type of a sum or product of these operands. */
export interface Arithmetic<Operands> {
  readonly operands: Operands;
}

/** What `cast` can convert to. */
export type TypeName =
  'float' | 'integer' | 'bigint' | 'boolean' | 'string' | 'date' | 'timestamp' | `timestamp[${TimeUnit}]`;

interface Cells {
  float: number;
  integer: number;
  bigint: bigint;
  boolean: boolean;
  string: string;
}

/** The cells of a named type. */
export type CellOf<K extends TypeName> = K extends keyof Cells ? Cells[K] : Date;

type Widened<V> = V extends string
  ? string
  : V extends number
    ? number
    : V extends bigint
      ? bigint
      : V extends boolean
        ? boolean
        : V;

/** The cells of an expression or a constant. */
export type ValueOf<O> = O extends { readonly node: unknown; readonly types?: { readonly cell: infer T } }
  ? T
  : Widened<O>;

/** The columns that an expression reads. A constant reads none. */
export type ColumnsOf<O> = O extends {
  readonly node: unknown;
  readonly types?: { readonly columns: infer C extends string };
}
  ? C
  : never;

type Computed<V> = [Exclude<V, null>] extends [bigint] ? bigint : bigint extends V ? bigint | number : number;

/** The cells of an expression in a frame with the rows `R`. */
export type Resolved<T, R> = unknown extends T
  ? Value
  : T extends Like<infer Name>
    ? Name extends keyof R
      ? R[Name]
      : Value
    : T extends Arithmetic<infer Operands>
      ? Value extends Resolved<Operands, R>
        ? number
        : Computed<Resolved<Operands, R>>
      : T;

/** The cells of an argument in which a string names a column. */
export type InputValue<I> = I extends string ? Like<I> : ValueOf<I>;

/** The columns that such an argument reads. */
export type InputColumns<I> = I extends string ? (string extends I ? never : I) : ColumnsOf<I>;
