// apache-arrow refuses a whole file for one column of a type that it does not know, and has no hook for adding types.
// So two of its methods are wrapped while it reads. Type numbers and buffer counts are those of Arrow's format.
import { type Data, Field, makeData, Struct } from 'apache-arrow';
import { VectorLoader } from 'apache-arrow/visitor/vectorloader';

const LAYOUTS = new Map([
  [22, { name: 'RunEndEncoded', buffers: 0 }],
  [25, { name: 'ListView', buffers: 3 }],
  [26, { name: 'LargeListView', buffers: 3 }],
]);

/** A type whose buffers and children are stepped over. */
class Unknown extends Struct {
  readonly layout: { readonly name: string; readonly buffers: number };

  constructor(layout: Unknown['layout'], children: Field[]) {
    super(children);
    this.layout = layout;
  }

  override toString(): string {
    return this.layout.name;
  }
}

/** A field as the metadata stores it. */
interface StoredField {
  name(): string;
  typeType(): number;
  dictionary(): unknown;
  childrenLength(): number;
  children(index: number): StoredField;
}

const fields = Field as unknown as { decode(stored: StoredField, dictionaries: unknown): Field };
const loader = VectorLoader.prototype as unknown as {
  visit(node: Field | Field['type']): Data;
  nextFieldNode(): { length: number };
  nextBufferRange(): unknown;
};

/** Runs synchronous work, during which apache-arrow steps over columns of those types. */
export function skippingUnknownTypes<T>(work: () => T): T {
  const [{ decode }, { visit }] = [fields, loader];
  fields.decode = (stored, dictionaries) => {
    const layout = LAYOUTS.get(stored.typeType());
    if (!layout || stored.dictionary()) return decode(stored, dictionaries);
    const childAt = (_: unknown, i: number): Field => fields.decode(stored.children(i), dictionaries);
    return new Field(stored.name(), new Unknown(layout, Array.from({ length: stored.childrenLength() }, childAt)));
  };
  loader.visit = function (node) {
    const type = node instanceof Field ? node.type : node;
    if (!(type instanceof Unknown)) return visit.call(this, node);
    const { length } = this.nextFieldNode();
    for (let i = 0; i < type.layout.buffers; i++) this.nextBufferRange();
    return makeData({ type, length, children: type.children.map((child) => this.visit(child)) });
  };
  try {
    return work();
  } finally {
    [fields.decode, loader.visit] = [decode, visit];
  }
}
