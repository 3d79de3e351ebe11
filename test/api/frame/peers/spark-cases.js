// Everyday operations, each as PySpark and as quantframe writes it. record-spark.mjs records PySpark's answers.
// A case that differs has a third member: the start of its row in docs/migrating.md.
import * as q from '../../../../src/index.js';
import { random as seeded } from '../../../support/market.js';

const { col, expr, lit, Window } = q;
const random = seeded(23);
const pick = (items) => items[Math.floor(random() * items.length)];
const NAMES = ['Banks-US-10', 'tech.eu', ' padded ', 'aaa', 'a\u{1F600}b-c', 'Straße 12', '', null];
const HOUR = 3_600_000;

/** Generated rows. `k` tells them apart, and the times cross a leap day and a change of the clocks. */
export const TABLES = {
  t: {
    types: {
      k: 'integer',
      id: 'string',
      ts: 'timestamp',
      d: 'date',
      x: 'float',
      y: 'float',
      n: 'integer',
      s: 'string',
    },
    rows: Array.from({ length: 24 }, (_, k) => [
      k,
      pick(['a', 'a', 'b', 'b', 'c', null]),
      new Date(Date.UTC(2024, 1, 26, 0, 7, 9, 250) + k * 17 * HOUR).toISOString(),
      pick(['2024-01-31', '2024-02-29', '2023-12-15', '2024-03-09', '1969-12-31', null]),
      pick([1, 2, 2, 3.5, -4, 8.25, 13, null]),
      k === 7 ? null : Math.round(1000 * random()) / 8,
      pick([-3, 0, 1, 1, 2, 30, null]),
      NAMES[k % NAMES.length],
    ]),
  },
  u: {
    types: { id: 'string', n: 'integer', at: 'timestamp', z: 'float' },
    rows: Array.from({ length: 10 }, (_, row) => [
      pick(['a', 'b', 'd', null]),
      pick([0, 1, 2, 5, null]),
      new Date(Date.UTC(2024, 1, 26, 0, 7, 9, 250) + row * 34 * HOUR).toISOString(),
      row === 3 ? null : row - 2,
    ]),
  },
};

/** A case of one column beside the key. */
const column = (spark, ours, differs) => [`t.select('k', ${spark})`, (t) => t.select('k', { v: ours }), differs];
/** A case of one cell. */
const cell = (spark, ours, differs) => [`t.limit(1).select(${spark})`, (t) => t.limit(1).select({ v: ours }), differs];
const grouped = (spark, ours) => [`t.groupBy('id').agg(${spark})`, (t) => t.groupBy('id').agg({ v: ours })];

const byId = Window.partitionBy('id');
const FRAMES = [
  ["orderBy('k')", byId.orderBy('k')],
  ["orderBy('k').rowsBetween(-3, 0)", byId.orderBy('k').rowsBetween(-3, 0)],
  ["orderBy('k').rowsBetween(1, 4)", byId.orderBy('k').rowsBetween(1, 4)],
  ["orderBy('n').rangeBetween(-1, 2)", byId.orderBy('n').rangeBetween(-1, 2)],
];
const MOVING = [
  ["F.sum('x')", q.sum('x')],
  ["F.stddev('x')", q.stddev('x')],
  ["F.percentile('x', 0.5)", q.median('x')],
  ["F.percentile('y', 0.3)", q.percentile('y', 0.3)],
  ["F.covar_samp('x', 'y')", q.covariance('x', 'y')],
  ["F.corr('k', 'y')", q.corr('k', 'y')],
];
const ON = '(t.id == u.id) & (t.x > u.z)';
const WRITTEN = [
  'yyyy-MM-dd HH:mm:ss.SSS',
  'd/M/yy h:m:s a',
  'EEE, dd MMM yyyy',
  'EEEE MMMM D Q',
  "yyyyMMdd'T'HH''XXX x Z",
];
const READ = [
  ['05/03/2024 09:30', 'dd/MM/yyyy HH:mm'],
  ['5/3/24 12:05 am', 'd/M/yy h:mm a'],
  ['20240305093000', 'yyyyMMddHHmmss'],
  ['5 MAR 2024', 'd MMM yyyy'],
  ['March 5, 2024 1:02:03.5 PM', 'MMMM d, yyyy h:mm:ss.SSS a'],
  ['2024-03-05T09:30+05:30', "yyyy-MM-dd'T'HH:mmXXX"],
  ['2024-07-05 09:30 America/New_York', 'yyyy-MM-dd HH:mm VV'],
  ['2024-366', 'yyyy-DDD'],
  ['2024-03', 'yyyy-MM'],
  ['30/02/2023', 'dd/MM/yyyy'],
  ['5/03/2024', 'dd/MM/yyyy'],
  ['2024-03-05 x', 'yyyy-MM-dd'],
  ['2024-03-05 25:00', 'yyyy-MM-dd HH:mm'],
];

/** Each is PySpark's expression over `t` and `u`, a function of the same frames, and how they differ if they do. */
export const CASES = [
  ['t.fillna(0.5)', (t) => t.fillna(0.5)],
  ["t.fillna('none')", (t) => t.fillna('none')],
  ["t.fillna(7, ['n', 's'])", (t) => t.fillna(7, ['n', 's'])],
  ["t.fillna({'x': -1, 'id': '?'})", (t) => t.fillna({ x: -1, id: '?' })],
  ['t.dropna()', (t) => t.dropna()],
  ["t.dropna('all', subset=['id', 'x'])", (t) => t.dropna({ how: 'all', subset: ['id', 'x'] })],
  ['t.dropna(thresh=7)', (t) => t.dropna({ thresh: 7 })],
  ['t.sample(1.0, 5)', (t) => t.sample(1, 5)],
  ["t.select('id', 'n').intersect(u.select('id', 'n'))", (t, u) => t.select('id', 'n').intersect(u.select('id', 'n'))],
  ["t.select('id', 'n').subtract(u.select('id', 'n'))", (t, u) => t.select('id', 'n').except(u.select('id', 'n'))],
  ['t.unionByName(u, allowMissingColumns=True)', (t, u) => t.union(u, { allowMissingColumns: true })],
  ["t.select('id', 'n').distinct()", (t) => t.select('id', 'n').distinct()],
  ["t.filter('x > 1 AND n IS NOT NULL')", (t) => t.filter('x > 1 && !ISNULL(n)')],
  ...['inner', 'left', 'right', 'full'].flatMap((how) => [
    [
      `t.join(u, ['id', 'n'], '${how}').select('id', 'k', 'z')`,
      (t, u) => t.join(u, ['id', 'n'], how).select('id', 'k', 'z'),
    ],
    [
      `t.join(u, ${ON}, '${how}').select('k', 'at')`,
      (t, u) => t.join(u, 'id', how, { where: 'x > z' }).select('k', 'at'),
    ],
  ]),
  ...['semi', 'anti'].map((how) => [
    `t.join(u, ${ON}, '${how}').select('k')`,
    (t, u) => t.join(u, 'id', how, { where: 'x > z' }).select('k'),
  ]),
  [
    "t.join(u, t.n < u.n, 'left').select('k', 'at')",
    (t, u) => t.join(u, [], 'left', { where: 'n < n_right' }).select('k', 'at'),
  ],
  ...['backward', 'forward'].map((direction) => [
    `t._joinAsOf(u, 'ts', 'at', how='left', allowExactMatches=False, direction='${direction}').select('k', 'z')`,
    (t, u) => t.joinAsOf(u, { on: { ts: 'at' }, allowExactMatches: false, direction }).select('k', 'z'),
  ]),

  column("F.upper('s')", q.upper('s')),
  column("F.length('s')", q.length('s')),
  column("F.trim(F.concat('s', F.lit('\\t ')))", q.trim(q.concat('s', lit('\t ')))),
  column("F.substring('s', -3, 2)", q.substring('s', -3, 2)),
  column("F.col('s').like('%a_b%')", col('s').like('%a_b%')),
  column("F.col('s').rlike(r'(?i)^[A-S].*\\d$')", col('s').rlike('(?i)^[A-S].*\\d$')),
  column("F.regexp_extract('s', r'(\\w+)-(\\w+)', 2)", q.regexpExtract('s', '(\\w+)-(\\w+)', 2)),
  column("F.regexp_extract('s', '(z)?a', 1)", q.regexpExtract('s', '(z)?a')),
  column("F.regexp_replace('s', r'(\\w)(\\W)', r'$2$10\\$')", q.regexpReplace('s', '(\\w)(\\W)', '$2$10\\$')),
  cell("F.regexp_replace(F.lit('baac'), 'a*', '-')", q.regexpReplace(lit('baac'), 'a*', '-')),
  cell("F.regexp_extract(F.lit('a'), 'a', 1)", "regexpExtract('a', 'a', 1)"),
  ...[1, 3, -2, 0].map((n) => column(`F.split_part('s', F.lit('-'), F.lit(${n}))`, `splitPart(s, '-', ${n})`)),
  column("F.concat_ws('|', 'id', 's', 'n')", q.concatWs('|', 'id', 's', 'n')),
  column("F.lpad('s', 7, 'xy')", q.lpad('s', 7, 'xy')),
  column("F.rpad('s', 4, '')", q.rpad('s', 4, '')),
  column("F.rpad('s', 9, '\u{1F600}.')", q.rpad('s', 9, '\u{1F600}.')),
  column("F.instr('s', 'b')", q.instr('s', 'b')),
  column("F.instr('s', '')", q.instr('s', '')),

  column("F.weekofyear('d')", q.weekOfYear('d')),
  column("F.dayofweek('ts')", q.dayOfWeek('ts')),
  column("F.date_trunc('week', 'ts')", q.dateTrunc('week', 'ts')),
  column("F.datediff('ts', 'd')", q.dateDiff('ts', 'd')),
  column("F.add_months('d', 1)", q.dateAdd('d', '1mo')),
  column("F.date_add('d', 'n')", q.dateAdd('d', col('n'))),
  column("F.last_day('d')", q.lastDay('d')),
  column("F.last_day('ts')", q.lastDay('ts')),
  column("F.months_between('ts', 'd')", q.monthsBetween('ts', 'd')),
  column("F.months_between('d', 'ts', False)", q.monthsBetween('d', 'ts', false)),
  column("F.unix_timestamp('ts')", q.unixTimestamp('ts')),
  column("F.unix_timestamp('d')", q.unixTimestamp('d')),
  column("F.from_unixtime(F.col('x') * 1e8)", q.fromUnixtime(col('x').mul(1e8))),
  ...WRITTEN.map((pattern) => column(`F.date_format('ts', "${pattern}")`, q.dateFormat('ts', pattern))),
  column("F.date_format('d', 'dd.MM.yyyy HH')", q.dateFormat('d', 'dd.MM.yyyy HH')),
  column(
    "F.date_format(F.from_utc_timestamp('ts', 'America/New_York'), 'dd HH')",
    q.dateFormat('ts', 'dd HH', { zone: 'America/New_York' }),
  ),
  ...READ.flatMap(([text, pattern]) => [
    cell(`F.to_timestamp(F.lit('${text}'), "${pattern}")`, q.toTimestamp(lit(text), pattern)),
    cell(`F.to_date(F.lit('${text}'), "${pattern}")`, q.toDate(lit(text), pattern)),
  ]),
  cell("F.try_to_timestamp(F.lit('soon'), F.lit('yyyy'))", q.tryToTimestamp(lit('soon'), 'yyyy')),
  cell("F.unix_timestamp(F.lit('5.3.2024'), 'd.M.yyyy')", q.unixTimestamp(lit('5.3.2024'), 'd.M.yyyy')),
  cell("F.lit('2024-3-5').cast('date')", lit('2024-3-5').cast('date')),
  cell("F.lit('2024-03-05 9:30:00').cast('timestamp')", lit('2024-03-05 9:30:00').cast('timestamp')),
  column("F.col('x').cast('int')", col('x').cast('integer')),
  column("F.when(F.col('x') > 2, 'high').otherwise('low')", q.when('x > 2', 'high').otherwise('low')),
  column("F.col('n').isin(1, 2)", col('n').isIn([1, 2])),

  grouped("F.avg('x')", q.avg('x')),
  grouped("F.median('x')", q.median('x')),
  grouped("F.max_by('s', 'y')", q.maxBy('s', 'y')),
  grouped("F.min_by('x', 'ts')", q.minBy('x', 'ts')),
  grouped("F.mode('x', True)", q.mode('x')),
  grouped("F.mode('d', True)", q.mode('d')),
  grouped("F.count_distinct('x', 'n', 'd')", q.countDistinct('x', 'n', 'd')),
  ...FRAMES.flatMap(([frame, window]) =>
    MOVING.map(([spark, ours]) => column(`${spark}.over(W.partitionBy('id').${frame})`, ours.over(window))),
  ),
  column("F.rank().over(W.partitionBy('id').orderBy('x'))", q.rank().over(byId.orderBy('x'))),
  column("F.lag('x', 2).over(W.partitionBy('id').orderBy('k'))", q.lag('x', 2).over(byId.orderBy('k'))),

  cell("F.lit(float('nan')).isNull()", lit(Number.NaN).isNull(), 'NaN is a number'),
  cell("F.col('k') / 0", 'k / 0', 'Dividing by zero is an error'),
  cell(
    'F.lit(2**31 - 1) + F.lit(1)',
    lit(2 ** 31 - 1)
      .cast('integer')
      .add(1),
    'Arithmetic on 32-bit integers',
  ),
  column("F.least('x', 'y')", 'LEAST(x, y)', '`least` and `greatest`'),
  column("F.expr('IF(x > 2, 1, 0)')", 'IF(x > 2, 1, 0)', '`IF` takes'),
  cell("F.expr('5 ^ 2')", '5 ^ 2', '`^` is'),
  cell("F.expr('k = 0 AND true')", 'k = 0 AND true', 'Expressions are SQL'),
  column("F.ntile(2).over(W.orderBy('y'))", expr('NTILE(y, 2)').over(Window), '`ntile` and `rank`'),
  cell("F.col('ts').cast('bigint')", col('ts').cast('bigint'), 'A cast between times and numbers'),
  cell("F.col('k').cast('double').cast('string')", col('k').cast('float').cast('string'), 'A cast to text'),
  cell("F.col('ts').cast('string')", col('ts').cast('string'), 'A cast to text'),
  cell("F.lit('2024-03').cast('date')", lit('2024-03').cast('date'), 'A cast of text to a time'),
  cell("F.lit('5 March 2024').cast('date')", lit('5 March 2024').cast('date'), 'A cast of text to a time'),
  cell("F.lit('').cast('int')", lit('').cast('integer'), 'A cast of empty text'),
  cell("F.window('ts', '7 days').start", q.dateTrunc('7d', 'ts'), 'Windows of 7 days'),
  cell("F.date_add('ts', 1)", q.dateAdd('ts', 1), '`date_add` gives'),
  cell("F.to_timestamp(F.lit('2024'), 'yyyy[-MM]')", "toTimestamp('2024', 'yyyy[-MM]')", 'Patterns of times'),
  cell("F.lit('ab').rlike('a(?=b)')", "rlike('ab', 'a(?=b)')", 'Regular expressions'),
  ["t.withColumn('X', F.lit(1))", (t) => t.withColumn('X', lit(1)), '`withColumn` replaces'],
  [
    "t.select('x', 'y').union(t.select('y', 'x'))",
    (t) => t.select('x', 'y').union(t.select('y', 'x')),
    '`union`, `intersect`',
  ],
  ["t.select('k').sample(0.5, 5)", (t) => t.select('k').sample(0.5, 5), 'The rows that `sample`'],
  [
    "spark.createDataFrame([t.join(u, 'id').columns[-3:]])",
    (t, u) => q.DataFrame.fromRows([{ ...t.join(u, 'id').columns.slice(-3) }]),
    'A join may give',
  ],
  column("F.max_by('s', 'y').over(W.orderBy('k'))", q.maxBy('s', 'y').over(Window.orderBy('k')), '`max_by`, `min_by`'),
  cell("F.size(F.split('s', '-'))", "size(split(s, '-'))", 'Arrays, maps'),
  [
    "p.rolling('34h', on='ts').k.sum().to_frame()",
    (t) => t.select(q.sum('k').over(Window.orderBy('ts').rangeBetween('-34h', 0))),
    "`rolling('30D')`",
  ],
  [
    "p.resample('W', on='ts').k.sum().reset_index()",
    (t) => t.resample('ts', 'week').agg(q.sum('k')),
    "`resample('W')`",
  ],
];
