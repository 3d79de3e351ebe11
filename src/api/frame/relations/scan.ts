import { typeName } from '../../../data/data-type.js';
import { readAhead } from '../../../data/read-ahead.js';
import type { Condition, PartitionSource } from '../../../data/source.js';
import { Table } from '../../../data/table.js';
import { QuantframeError } from '../../../errors/error.js';
import { printName, printValue } from '../../../expr/print.js';
import { inSteps } from '../../../ops/reader.js';
import { fieldsOf, type Operator, type Pushdown, type Relation } from '../../../ops/relation.js';

function printCondition(condition: Condition): string {
  const values = condition.operator === 'in' ? condition.values : [condition.value];
  const shown = values.slice(0, 5).map(printValue).join(', ') + (values.length > 5 ? ', …' : '');
  return `${printName(condition.column)} ${condition.operator} ${condition.operator === 'in' ? `[${shown}]` : shown}`;
}

/** What `explain` says about reading a source. */
export function scanLabel({ columns, conditions = [], backwards }: Pushdown, source: string): string {
  const where = conditions.length > 0 ? ` where ${conditions.map(printCondition).join(' && ')}` : '';
  return `Read [${columns.map(printName).join(', ')}]${where} from ${source}${backwards ? ', last first' : ''}`;
}

function checkAnswer(source: PartitionSource, columns: readonly string[], partition: number, answer: Table): Table {
  const refuse = (problem: string): never => {
    throw new QuantframeError('BAD_SOURCE', `Partition ${partition} of the source ${problem}.`);
  };
  if (!(answer instanceof Table)) refuse('is not a Table. Make one with Table.from');
  for (const { name, type } of fieldsOf(source, columns)) {
    const given = answer.columns.get(name)?.type ?? refuse(`has no column ${name}`);
    if (typeName(given) !== typeName(type)) refuse(`has ${name} as ${typeName(given)}, not ${typeName(type)}`);
  }
  return answer;
}

/** Reads a source's partitions in turn, each only once the rows before it have been used, unless it reads ahead. */
export function planScan(source: PartitionSource, pushdown: Pushdown, kind: string): Operator {
  const { columns, conditions = [], backwards } = pushdown;
  const { partitions } = source;
  return {
    label: () =>
      scanLabel(pushdown, `${kind} of ${partitions.toLocaleString('en-US')} partition${partitions === 1 ? '' : 's'}`),
    inputs: [],
    tasks: partitions,
    async *batches(action) {
      const request = { columns, conditions, signal: action.signal, threads: action.threads };
      const read = async (index: number): Promise<Table> => {
        const partition = backwards ? partitions - 1 - index : index;
        return checkAnswer(source, columns, partition, await source.read(partition, request));
      };
      // Reading ahead builds up, so that an action which stops early reads little more than it needs.
      for await (const answer of readAhead(partitions, read, (done) => Math.min(done, source.readAhead ?? 0))) {
        action.advance();
        yield* inSteps(answer, pushdown);
      }
    },
  };
}

/** The rows of a source. */
export function scan(source: PartitionSource, kind = 'a source'): Relation {
  const { schema, partitions, numRows, read } = source ?? {};
  if (!Array.isArray(schema) || !Number.isSafeInteger(partitions) || partitions < 0 || typeof read !== 'function') {
    throw new QuantframeError('BAD_SOURCE', 'A source has a schema, a whole number of partitions and a read function.');
  }
  const own = {
    schema: schema.map(({ name, type }) => ({ name, type: { ...type } })),
    partitions,
    readAhead: source.readAhead,
    read: read.bind(source),
  };
  return { schema: own.schema, numRows, plan: (pushdown) => planScan(own, pushdown, kind) };
}

/** The rows of a table. */
export function scanTable(table: Table): Relation {
  const source = { schema: table.schema, partitions: 1, numRows: table.numRows, read: () => table };
  return { ...scan(source, 'a table'), table };
}
