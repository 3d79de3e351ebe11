import { col, count, type DataFrame, type Expr, IF } from 'quantframe';

/** Names of price columns, the best first. Others, such as Open or Prev Close, must be chosen. */
const PRICES = [/^price$/, /^adj(usted)?close$/, /^clos(e|ing)(price|last)?$/, /^last(price)?$/];
/** What programs call the row numbers that they write. */
const ROW_NUMBERS = /^(|index|unnamed\d*|column\d*|row|n|s?r?no)$/;
/** Numbers that are not taken for the price even if there are no others. */
const OTHER_FIELDS = /open|high|low|vol|prev/;
const MOST_OFFERED = 8;

const plain = (name: string): string => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');

/** The columns that could be the price, the best first. It refuses to guess among several that have no telling name. */
function candidatesAmong(numbers: readonly string[], wanted: string | undefined): string[] {
  if (numbers.length === 0) throw new Error('There is no column of numbers besides the ids and times.');
  const values = numbers.filter((name) => !ROW_NUMBERS.test(plain(name)));
  const offers = (values.length > 0 ? values : numbers).map((name) => `{ price: '${name.replace(/['\\]/g, '\\$&')}' }`);
  const remedy = `Set ${offers.slice(0, MOST_OFFERED).join(' or ')}${offers[MOST_OFFERED] ? ' or another' : ''}.`;
  if (wanted !== undefined) {
    const found = numbers.find((name) => name === wanted) ?? numbers.find((name) => plain(name) === plain(wanted));
    if (found === undefined) throw new Error(`There is no column of numbers called ${wanted}. ${remedy}`);
    return [found];
  }
  const named = PRICES.flatMap((pattern) => numbers.filter((name) => pattern.test(plain(name))));
  if (named.length > 0) return named;
  if (values.length === 1 && !OTHER_FIELDS.test(plain(values[0]))) return values;
  throw new Error(`No column is named like a price. ${remedy} If each column is a series, set { wide: 'Price' }.`);
}

/** The ids that have no value in a column. This reads the column, which is when a bad cell in it is found. */
async function idsWithout(frame: DataFrame, id: Expr, name: string): Promise<string[]> {
  const counts = await frame
    .groupBy({ id })
    .agg({ n: count(col(name)) })
    .collect();
  return counts.toRows().flatMap((row) => (row.n ? [] : String(row.id)));
}

/**
 * The frame with a column called Price, the columns that it comes from, and the ids that have none. Files may differ in
 * their columns, so each id takes the best one that it has values in. An id never changes column, since adjusted and raw
 * prices must not mix.
 */
export async function withPrice(frame: DataFrame, id: string, numbers: readonly string[], wanted: string | undefined) {
  const [best, ...rest] = candidatesAmong(numbers, wanted);
  const idText = col(id).cast('string');
  const from = [best];
  let price: Expr = col(best);
  let unpriced = await idsWithout(frame, idText, best);
  for (const name of rest) {
    if (unpriced.length === 0) break;
    const without = new Set(await idsWithout(frame, idText, name));
    const found = unpriced.filter((one) => !without.has(one));
    if (found.length === 0) continue;
    price = IF(idText.isIn(found), col(name), price);
    from.push(name);
    unpriced = unpriced.filter((one) => without.has(one));
  }
  const own = frame.schema.find(({ name }) => name.toLowerCase() === 'price')?.name;
  const displaced = own && own !== best ? { [`${own} in the file`]: col(own) } : {};
  const priced = frame.withColumns({ ...displaced, [own ?? 'Price']: price });
  return { frame: priced.rename({ [own ?? 'Price']: 'Price' }) as DataFrame, from, unpriced };
}
