// Arrow's types and arrays, with the property names of apache-arrow, so that its Tables are read without importing it.

/** The types in the order of their ids, each with the buffers that it has in a record batch, apart from its children's. */
// biome-ignore format: a table
export const BUFFER_COUNTS = {
  None: 0, Null: 0, Int: 2, Float: 2, Binary: 3, Utf8: 3, Bool: 2, Decimal: 2, Date: 2, Time: 2, Timestamp: 2, Interval: 2,
  List: 2, Struct: 1, Union: 1, FixedSizeBinary: 2, FixedSizeList: 1, Map: 2, Duration: 2, LargeBinary: 3, LargeUtf8: 3,
  LargeList: 2, RunEndEncoded: 0, BinaryView: 2, Utf8View: 2, ListView: 3, LargeListView: 3,
};

const TYPE_NAMES = Object.keys(BUFFER_COUNTS) as (keyof typeof BUFFER_COUNTS)[];

/** An Arrow type. Which parameters it has depends on its id. */
export interface ArrowType {
  readonly typeId: number;
  readonly bitWidth?: number;
  readonly isSigned?: boolean;
  readonly precision?: number;
  readonly scale?: number;
  readonly unit?: number;
  readonly timezone?: string | null;
  /** Of a union: 1 if it is dense. */
  readonly mode?: number;
  readonly children?: readonly ArrowField[] | null;
  /** Of a dictionary: its id in the stream, the type of its codes, and the type of its values. */
  readonly id?: number;
  readonly indices?: ArrowType;
  readonly dictionary?: ArrowType;
}

/** A column of an Arrow schema. */
export interface ArrowField {
  readonly name: string;
  readonly type: ArrowType;
}

/** One column of one record batch. */
export interface ArrowArray {
  readonly type: ArrowType;
  readonly length: number;
  /** The bit at which its bitmaps start. Slicing an array moves its other buffers. */
  readonly offset: number;
  readonly nullCount: number;
  readonly nullBitmap: Uint8Array;
  readonly values: ArrayBufferView;
  readonly valueOffsets: ArrayBufferView;
  readonly variadicBuffers: readonly Uint8Array[];
  readonly dictionary?: ArrowDictionary;
}

/** The values that codes refer to. It has several parts if it grew from batch to batch. */
export interface ArrowDictionary {
  readonly data: readonly ArrowArray[];
}

/** The name of a type, unless it is a dictionary or is newer than this reader. */
export function nameOf({ typeId }: ArrowType): keyof typeof BUFFER_COUNTS | undefined {
  return TYPE_NAMES[typeId];
}
