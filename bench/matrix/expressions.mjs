// The DataFrame's expressions. Each has its form for quantframe, and for Arquero where it has the same operation.
import * as quantframe from '../../dist/index.js';
import { mapValues } from '../market.mjs';

const q = { ...quantframe };
const [open, close, name, time] = ['Open', 'Close', 'name', 'time'].map((column) => q.col(column));
const withOpen = (signs) => mapValues(signs, (sign, method) => [close[method](open), `d.Close ${sign} d.Open`]);
const PATTERN = 'dd/MM/yyyy HH:mm';
const timeText = q.dateFormat(time, PATTERN);

/** Row by row. */
export const ROW_WISE = {
  ...withOpen({ add: '+', sub: '-', mul: '*', div: '/', mod: '%' }),
  ...withOpen({ eq: '===', ne: '!==', lt: '<', le: '<=', gt: '>', ge: '>=' }),
  pow: [close.pow(1.5), 'op.pow(d.Close, 1.5)'],
  neg: [close.neg(), '-d.Close'],
  and: [close.gt(30).and(open.gt(30)), 'd.Close > 30 && d.Open > 30'],
  or: [close.gt(30).or(open.gt(30)), 'd.Close > 30 || d.Open > 30'],
  not: [close.gt(30).not(), '!(d.Close > 30)'],
  isNull: [close.isNull(), 'op.is_nan(d.Close)'],
  isNotNull: [close.isNotNull(), '!op.is_nan(d.Close)'],
  between: [close.between(30, 90), 'd.Close >= 30 && d.Close <= 90'],
  isIn: [name.isIn(['S1', 'S7']), "d.name === 'S1' || d.name === 'S7'"],
  contains: [name.contains('1'), "op.includes(d.name, '1')"],
  startsWith: [name.startsWith('S1'), "op.startswith(d.name, 'S1')"],
  endsWith: [name.endsWith('1'), "op.endswith(d.name, '1')"],
  like: [name.like('S_1%'), 'op.match(d.name, /^S.1/) !== null'],
  'cast to text': [q.col('Volume').cast('string'), "'' + d.Volume"],
  tryCast: [q.col('Volume').tryCast('integer'), 'op.trunc(d.Volume)'],
  when: [q.when(close.gt(open), close).otherwise(open), 'd.Close > d.Open ? d.Close : d.Open'],
  udf: [q.udf((x) => 2 * x)(close), '2 * d.Close'],
  upper: [q.upper(name), 'op.upper(d.name)'],
  lower: [q.lower(name), 'op.lower(d.name)'],
  trim: [q.trim(name), 'op.trim(d.name)'],
  length: [q.length(name), 'op.length(d.name)'],
  substring: [q.substring(name, 2, 2), 'op.substring(d.name, 1, 3)'],
  replace: [q.replace(name, 'S', 'T'), "op.replace(d.name, 'S', 'T')"],
  concat: [q.concat(name, q.lit(' US')), "d.name + ' US'"],
  concatWs: [q.concatWs('/', name, 'id')],
  splitPart: [q.splitPart(name, '1', 1)],
  lpad: [q.lpad(name, 8)],
  rpad: [q.rpad(name, 8)],
  instr: [q.instr(name, '1')],
  rlike: [name.rlike('^S.1')],
  regexpExtract: [q.regexpExtract(name, 'S([0-9])')],
  regexpReplace: [q.regexpReplace(name, '[0-4]', '-')],
  year: [q.year(time), 'op.utcyear(d.time)'],
  quarter: [q.quarter(time), 'op.utcquarter(d.time) + 1'],
  month: [q.month(time), 'op.utcmonth(d.time) + 1'],
  weekOfYear: [q.weekOfYear(time)],
  dayOfYear: [q.dayOfYear(time), 'op.utcdayofyear(d.time)'],
  dayOfMonth: [q.dayOfMonth(time), 'op.utcdate(d.time)'],
  dayOfWeek: [q.dayOfWeek(time), 'op.utcdayofweek(d.time) + 1'],
  hour: [q.hour(time), 'op.utchours(d.time)'],
  'hour in a zone': [q.hour(time, { zone: 'America/New_York' })],
  minute: [q.minute(time), 'op.utcminutes(d.time)'],
  second: [q.second(time), 'op.utcseconds(d.time)'],
  dateTrunc: [q.dateTrunc('month', time), 'op.utcdatetime(op.utcyear(d.time), op.utcmonth(d.time))'],
  dateAdd: [q.dateAdd(time, '3mo')],
  dateDiff: [q.dateDiff(time, new Date(0)), 'op.floor(d.time / 864e5)'],
  lastDay: [q.lastDay(time)],
  monthsBetween: [q.monthsBetween(time, new Date(0))],
  dateFormat: [timeText],
  toTimestamp: [q.toTimestamp(timeText, PATTERN)],
  tryToTimestamp: [q.tryToTimestamp(timeText, PATTERN)],
  unixTimestamp: [q.unixTimestamp(time)],
  fromUnixtime: [q.fromUnixtime('date')],
  toDate: [q.toDate(time), 'op.floor(d.time / 864e5) * 864e5'],
};

const ofClose = (ops) => mapValues(ops, (op, ours) => [q[ours](close), op && `op.${op}(d.Close)`]);

/** Aggregates that also run over a moving frame. */
export const MOVING = {
  ...ofClose({ count: 'valid', sum: 'sum', avg: 'mean', min: 'min', max: 'max', first: undefined, last: undefined }),
  ...ofClose({ stddev: 'stdev', stddevPop: 'stdevp', variance: 'variance', variancePop: 'variancep' }),
};

/** Aggregates that are measured on whole groups. */
export const WHOLE = {
  ...ofClose({ median: 'median', countDistinct: 'distinct' }),
  mode: [q.mode(close)],
  minBy: [q.minBy(close, open)],
  maxBy: [q.maxBy(close, open)],
  percentile: [q.percentile(close, 0.8), 'op.quantile(d.Close, 0.8)'],
  covariance: [q.covariance(close, open), 'op.covariance(d.Close, d.Open)'],
  corr: [q.corr(close, open), 'op.corr(d.Close, d.Open)'],
};

/** Window functions along each id's dates. */
export const SHIFTS = {
  ...ofClose({ lag: 'lag', lead: 'lead' }),
  nthValue: [q.nthValue(close, 3), 'op.nth_value(d.Close, 3)'],
};

/** Window functions that rank each date's rows. */
export const RANKS = {
  ntile: [q.ntile(10), 'op.ntile(10)'],
  rowNumber: [q.rowNumber(), 'op.row_number()'],
  rank: [q.rank(), 'op.rank()'],
  denseRank: [q.denseRank(), 'op.dense_rank()'],
  percentRank: [q.percentRank(), 'op.percent_rank()'],
  cumeDist: [q.cumeDist(), 'op.cume_dist()'],
};
