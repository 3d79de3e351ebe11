import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { MAX_DEPTH, MAX_LENGTH } from '../../src/expr/limits.js';
import { parse } from '../../src/expr/parse.js';
import { print } from '../../src/expr/print.js';
import { FormulaError, QuantframeError } from '../../src/index.js';
import { engineOver, market, overIds } from '../support/market.js';

const engine = await engineOver({ ...market({ series: 3, days: 20 }), 'Adj Close': Array(60).fill(1) });
const refusal = (formula) =>
  engine.history(formula).then(
    () => expect.unreachable(formula),
    (error) => error,
  );
const bare = (node) => JSON.parse(JSON.stringify(node, (key, value) => (key === 'span' ? undefined : value)));

describe('operators', () => {
  it.each([
    ['1 + 2 * 3', 7],
    ['7 - 2 - 1', 4],
    ['2 ^ 3 ^ 2', 512],
    ['-2 ^ 2', -4],
    ['2 ^ -1 * 4', 2],
    ['-7 % 4', -3],
    ['true + (2 > 1)', 2],
    ['!0 + 1', 2],
    ['0 ? 1 : 0 ? 2 : 3', 3],
    ['1 || 0 && 0', true],
    ['false && null', false],
    ['true && null', null],
    ['TRUE || Null', true],
    ['null ? 1 : 2', null],
    ['.5e1 + 1.', 6],
    ["'it''s' == \"it's\"", true],
  ])('%s is %s', async (formula, value) => {
    expect(await overIds(formula, { x: [1] })).toEqual([value]);
  });
});

describe('a mistake', () => {
  it.each([
    ['RSI(Close 14)', 'SYNTAX', '14', 'Expected a comma or a closing )'],
    ['RSI(Close, 14', 'SYNTAX', '', 'the formula ends'],
    ['Adj Close', 'SYNTAX', 'Close', '`Adj Close`'],
    ['Close = 1', 'SYNTAX', '=', 'Write =='],
    ['Close > 1 and Open > 1', 'SYNTAX', 'and', '&&'],
    ['1 < Close < 2', 'SYNTAX', '<', 'do not chain'],
    ["Sector == 'Tech", 'SYNTAX', "'Tech", 'never closed'],
    ['', 'SYNTAX', '', 'Expected a number, a column or a call'],
    ['RIS(Close)', 'UNKNOWN_FUNCTION', 'RIS', 'Did you mean RSI?'],
    ['RSI(Clsoe)', 'UNKNOWN_COLUMN', 'Clsoe', 'Did you mean Close?'],
    ['AdjClose', 'UNKNOWN_COLUMN', 'AdjClose', 'Did you mean `Adj Close`?'],
    ['RSI(Close, 1)', 'BAD_ARGUMENT', '1', 'n must be a whole number from 2 to 1000000, not 1'],
    ['SUM(Close)', 'BAD_ARGUMENT', 'SUM(Close)', 'SUM(x, n, minPeriods = null)'],
    ['BBANDS(Close).loverband', 'BAD_ARGUMENT', 'loverband', 'Did you mean lowerband?'],
    ['RSI(Close).real', 'BAD_ARGUMENT', 'real', 'It gives one result.'],
    ['BBANDS(Close).', 'SYNTAX', '', 'an output of BBANDS'],
    ['DECILE(Close, Sector)', 'BAD_ARGUMENT', 'Sector', 'at most 1 argument by position'],
    ['DECILE(Close, were = true)', 'BAD_ARGUMENT', 'true', 'Did you mean where?'],
    ["RSI('Close')", 'TYPE_MISMATCH', "'Close'", 'without quotes'],
    ['Close != null', 'BAD_ARGUMENT', 'null', 'ISNULL'],
    ['Sector > 1', 'TYPE_MISMATCH', '1', 'cannot mix text with a number'],
    ["date > '2020-02-30'", 'TYPE_MISMATCH', "'2020-02-30'", 'is not a time'],
    ["RSI(Close, ['S0001', 'S001'])", 'UNKNOWN_ID', "'S001'", "There is no id 'S001'"],
  ])('in %s is %s', async (formula, code, place, remedy) => {
    const error = await refusal(formula);
    expect(error).toBeInstanceOf(FormulaError);
    expect([error.code, formula.slice(error.span.start, error.span.end)]).toEqual([code, place]);
    expect(error.problem).toContain(remedy);
  });

  it('is quoted with marks under it', async () => {
    const { message } = await refusal('1 +\n  RSI(Clsoe)');
    expect(message).toBe('There is no column Clsoe. Did you mean Close?\n    RSI(Clsoe)\n        ^^^^^');
  });
});

describe('limits', () => {
  const nested = (depth) => `${'ABS('.repeat(depth)}Close${')'.repeat(depth)}`;

  it('allow all that is within them', async () => {
    for (const formula of [nested(MAX_DEPTH - 1), Array(MAX_DEPTH).fill('Close').join('+')]) {
      expect((await engine.history(formula)).numRows).toBe(60);
    }
  });

  it('refuse what is too long or too deep', async () => {
    const tooDeep = [
      nested(50_000),
      '('.repeat(50_000),
      '-'.repeat(50_000),
      `${'1+'.repeat(50_000)}1`,
      '1?1:'.repeat(50_000),
    ];
    for (const formula of [' '.repeat(MAX_LENGTH + 1), ...tooDeep])
      expect((await refusal(formula)).code).toBe('TOO_LARGE');
  });
});

describe('fuzzing', () => {
  const runs = Number(globalThis.process?.env.FUZZ_RUNS ?? 1500);
  const names = engine.functions.list().map(({ name }) => name);
  const atoms = [
    'Close',
    'Sector',
    'date',
    'id',
    '`Adj Close`',
    '0',
    '2',
    '3',
    '1e999',
    '0.5',
    "'Tech'",
    "'zero'",
    'null',
    'true',
    "['S0001']",
    '[]',
    '[1]',
  ];
  const operators = ['+', '-', '*', '/', '%', '^', '<', '==', '>=', '&&', '||'];
  const { formula } = fc.letrec((tie) => ({
    formula: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom(...atoms),
      fc.tuple(tie('formula'), fc.constantFrom(...operators), tie('formula')).map((parts) => `(${parts.join(' ')})`),
      fc.tuple(fc.constantFrom('-', '!'), tie('formula')).map((parts) => parts.join('')),
      fc.tuple(tie('formula'), tie('formula'), tie('formula')).map(([a, b, c]) => `(${a} ? ${b} : ${c})`),
      fc
        .tuple(
          fc.constantFrom(...names),
          fc.array(tie('formula'), { minLength: 1, maxLength: 3 }),
          fc.constantFrom('', '', ', 3', ', by = id'),
        )
        .map(([name, args, rest]) => `${name}(${args.join(', ')}${rest})`),
    ),
  }));
  const soup = fc.array(
    fc.oneof(
      fc.constantFrom(...atoms, ...operators, ...'(),[]?:=\'`"\n', 'RSI('),
      fc.string({ unit: 'binary', maxLength: 2 }),
    ),
  );

  it('finds only results and clean errors', async () => {
    const property = fc.asyncProperty(
      fc.oneof(
        formula,
        soup.map((words) => words.join('')),
      ),
      async (text) => {
        for (const query of ['history', 'latest']) {
          await engine[query](text).then(String, (error) => expect(error).toBeInstanceOf(QuantframeError));
        }
      },
    );
    await fc.assert(property, { seed: runs, numRuns: runs });
  }, 600_000);

  it('prints every tree so that it parses to itself', () => {
    const property = fc.property(
      formula,
      (text) => void expect(bare(parse(print(parse(text))))).toEqual(bare(parse(text))),
    );
    fc.assert(property, { seed: runs, numRuns: runs });
  });
});
