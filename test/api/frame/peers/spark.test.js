// Holds docs/migrating.md to PySpark's recorded answers: a case either agrees, or differs in a way that the page lists.
import { describe, expect, it } from 'vitest';
import page from '../../../../docs/migrating.md?raw';
import { DataFrame, QuantframeError } from '../../../../src/index.js';
import answers from './spark-answers.json';
import { CASES, TABLES } from './spark-cases.js';

/** Rows of the page about the API, which no result can show. */
const UNTESTED = ['Row order is undefined', 'Actions block', 'The session has a time zone', 'A column cannot use'];

const frames = Object.values(TABLES).map(({ types, rows }) => {
  const columns = Object.keys(types).map((name, i) => [name, rows.map((row) => row[i])]);
  return DataFrame.from(Object.fromEntries(columns)).cast(types);
});

/** Rows in a fixed order with numbers to nine places, or the word `error`. */
function comparable(answer) {
  if (!Array.isArray(answer)) return 'error';
  const rounded = (_, cell) => (['number', 'bigint'].includes(typeof cell) ? +Number(cell).toFixed(9) : cell);
  return answer.map((row) => JSON.stringify(row, rounded)).sort();
}

async function ourAnswer(build) {
  try {
    const table = await build(...frames).collect();
    return table.toRows().map((row) => table.columnNames.map((name) => row[name]));
  } catch (error) {
    if (error instanceof QuantframeError) return error.code;
    throw error;
  }
}

const rowsUnder = (heading) =>
  page
    .split(`\n## ${heading}\n`)[1]
    .split('\n## ')[0]
    .match(/^\| (?!There \|).*/gm)
    .map((row) => row.slice(2));

describe.each(CASES.map(([expression, build, differs]) => ({ expression, build, differs })))(
  '$expression',
  ({ expression, build, differs }) => {
    it(differs ? 'differs as the page says' : 'agrees', async () => {
      expect(answers[expression], 'Run record-spark.mjs.').toBeDefined();
      const [ours, theirs] = [await ourAnswer(build), answers[expression]].map(comparable);
      if (!differs) return expect(ours).toEqual(theirs);
      expect(ours).not.toEqual(theirs);
      expect([...rowsUnder('Spark'), ...rowsUnder('pandas')].filter((row) => row.startsWith(differs))).toHaveLength(1);
    });
  },
);

it('has a case for each difference from Spark on the page', () => {
  const known = [...UNTESTED, ...CASES.flatMap(([, , differs]) => differs ?? [])];
  expect(rowsUnder('Spark').filter((row) => !known.some((start) => row.startsWith(start)))).toEqual([]);
});
