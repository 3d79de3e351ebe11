// How names and types of columns flow from frame to frame. None of this exists at run time.
import type { Column } from '../../../data/column.js';
import type { Value } from '../../../data/data-type.js';
import type { Expr } from '../../../expr/expr.js';
import type { CellOf, Resolved, TypeName, ValueOf } from '../../../expr/typing.js';

/** An intersection as one object type, which is what an editor then shows. */
export type Plain<R> = { [K in keyof R]: R[K] } & {};

/** The name of one of the columns. */
export type Name<R> = keyof R & string;

/** An expression over the columns. */
export type Over<R> = Expr<unknown, Name<R>>;

/** A column by name, or an expression. */
export type Key<R> = Name<R> | Over<R>;

/** Expressions or formulas, by the names of their columns. */
export type Definitions<R> = { readonly [name: string]: Over<R> | string };

/** The cells of an expression or a formula's text. Any computed cell can be missing. */
export type ResultCell<E, R> = (E extends string ? Value : Resolved<ValueOf<E>, R>) | null;

/** The rows of `DataFrame.from`. */
export type RowOf<D> = {
  -readonly [K in keyof D]: D[K] extends Column<infer T>
    ? T | null
    : D[K] extends ArrayLike<infer T>
      ? Exclude<T, undefined> | null
      : Value;
};

/** The rows with columns added or replaced. */
export type With<R, Added> = string extends keyof R ? R : Plain<Omit<R, keyof Added> & Added>;

/** The columns that definitions make. */
export type Defined<D, R> = { -readonly [K in keyof D]: ResultCell<D[K], R> };

type One<I, R> = I extends '*'
  ? R
  : I extends string
    ? { [K in I]: R[K & keyof R] }
    : I extends Expr<unknown, string, infer N>
      ? string extends N
        ? Record<string, Value>
        : { [K in N]: ResultCell<I, R> }
      : Defined<I, R>;

type Intersection<U> = (U extends unknown ? (part: U) => void : never) extends (all: infer A) => void ? A : never;

/** The columns that the arguments of `select`, `groupBy` or `agg` make. */
export type Selected<Items extends readonly unknown[], R> = Plain<Intersection<One<Items[number], R>>>;

/** The rows with columns renamed. */
export type Renamed<R, Names> = { [K in keyof R as K extends keyof Names ? Names[K] & string : K]: R[K] };

/** The columns that `cast` changes. */
export type Recast<Types> = { -readonly [K in keyof Types]: CellOf<Types[K] & TypeName> | null };

/** Keys of a join: columns of both sides, or for each on the left its name on the right. */
export type On<L, R> = (Name<L> & Name<R>) | readonly (Name<L> & Name<R>)[] | { readonly [K in Name<L>]?: Name<R> };

type RightKeys<O> = O extends string ? O : O extends readonly (infer K)[] ? K : O[keyof O];

/** The rows of a join: the left's columns, and the right's other than its keys. */
export type Joined<L, R, O, Suffix extends string> = string extends keyof L | keyof R
  ? Record<string, Value>
  : Plain<
      { [K in keyof L]: L[K] | null } & {
        [K in Name<R> as K extends RightKeys<O> ? never : K extends keyof L ? `${K}${Suffix}` : K]: R[K] | null;
      }
    >;

/** The rows of a union whose sides may have different columns. */
export type United<L, R> = string extends keyof L | keyof R
  ? Record<string, Value>
  : Plain<{ [K in keyof L | keyof R]: L[K & keyof L] | R[K & keyof R] | null }>;
