// What the usual column names mean. They are compared in lower case, without spaces or punctuation.

const words = (list: string): RegExp => new RegExp(`^(${list.replaceAll(' ', '|')})$`);
const bare = (name: string): string => name.toLowerCase().replace(/[^a-z\d\u00c0-\u1fff\u3040-\ud7ff]/g, '');

const ID_NAMES = [
  words('id ticker symbol tic sym uniqueid tickersymbol'),
  words(
    'isin cusip sedol figi ric wkn permno gvkey sku code tscode (security|instrument|asset|series|stock|item)(id|code)',
  ),
  words('name security instrument asset stock series item pair company product'),
];
const DATE_NAME = words('date datum fecha dt ds day tradedate dtyyyymmdd 日期 日付 дата');
const TIME_NAME = words(
  't ts time zeit datetime timestamp epoch unix unixtime (open|close)time period step week month year',
);
const FIELD_NAME = words('open high low close last price value volume vol adjclose bid ask mid vwap nav return');

/** How surely a name marks the ids: 0 is surest, 2 holds only for a column of text, and -1 is not at all. */
export function idRank(name: string): number {
  return ID_NAMES.findIndex((names) => names.test(bare(name)));
}

/** Whether a column of this name holds codes, which stay text even when they are all digits. */
export function isCodeName(name: string): boolean {
  return idRank(name) === 0 || idRank(name) === 1 || /[ _](id|ID|Id)$|[a-z]I[dD]$/.test(name);
}

/** Whether the name is a plain word for a date. */
export function isDateName(name: string): boolean {
  return DATE_NAME.test(bare(name));
}

/** Whether the name is a word for a date, a time or a step. */
export function isTimeName(name: string): boolean {
  return isDateName(name) || TIME_NAME.test(bare(name));
}

/** Whether the name is that of a price field, and so not of a ticker. */
export function isFieldName(name: string): boolean {
  return FIELD_NAME.test(bare(name));
}

/** Whether a word of the name is that of a price field, as in PX_LAST and OPEN_PRICE. */
export function hasFieldWord(name: string): boolean {
  return isFieldName(name) || (name.includes('_') && name.split('_').some(isFieldName));
}

/** Whether two names are the same in any letter case. */
export function sameName(a: string, b: string): boolean {
  return a.toLowerCase() === b.toLowerCase();
}

/** The one of `names` that is `name`, in any letter case unless one matches exactly. */
export function findName(name: string, names: readonly string[]): string | undefined {
  return names.includes(name) ? name : names.find((other) => sameName(other, name));
}
