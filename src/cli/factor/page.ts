import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { FactorReport } from '../../api/factor-report/report.js';
import { isNumeric } from '../../data/data-type.js';
import { cellTexts, roundedTexts } from '../../data/format.js';
import type { Table } from '../../data/table.js';

const STYLE = `
body { font: 15px/1.4 system-ui, sans-serif; color: #1c2430; max-width: 1180px; margin: 2rem auto; padding: 0 1rem }
h1 { font: 600 1.3rem ui-monospace, monospace; overflow-wrap: anywhere }
h2 { font-size: 1rem; margin: 1.5rem 0 0.3rem }
p { color: #566070; margin: 0.3rem 0 }
#charts { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(480px, 100%), 1fr)); gap: 0 2rem }
#charts > section { min-width: 0 }
.table { overflow-x: auto; margin: 1rem 0; font-size: 13px }
.table table { border-collapse: collapse; font-variant-numeric: tabular-nums }
.table :is(th, td) { padding: 0.2rem 0.6rem; text-align: right; white-space: nowrap; border-bottom: 1px solid #dde2e8 }
.table .text { text-align: left }`;

/** Runs in the page. It draws the `charts` of `pageData`, with one line or one set of bars for each horizon. */
const SCRIPT = `
const { horizons, dated, charts } = JSON.parse(document.getElementById('data').textContent);
const COLOURS = ['#0072b2', '#d55e00', '#009e73', '#cc79a7', '#e69f00', '#56b4e9'];
const sections = charts.map(({ title }) => {
  const section = document.getElementById('charts').appendChild(document.createElement('section'));
  section.appendChild(document.createElement('h2')).textContent = title;
  return section;
});
charts.forEach(({ x, lines, bars }, index) => {
  const share = 0.8 / horizons.length;
  const barsOf = (i) => uPlot.paths.bars({ disp: {
    x0: { unit: 1, values: () => x.map((bucket) => bucket - 0.4 + i * share) },
    size: { unit: 1, values: () => [share] },
  } });
  const series = horizons.map((horizon, i) => {
    const stroke = COLOURS[i % COLOURS.length];
    return { label: 'Horizon ' + horizon, stroke, points: { show: false }, ...(bars && { fill: stroke, paths: barsOf(i) }) };
  });
  const size = () => ({ width: sections[index].clientWidth, height: 260 });
  const fromZero = (_, low, high) => uPlot.rangeNum(Math.min(low, 0), Math.max(high, 0), 0.1, true);
  const chart = new uPlot({
    ...size(),
    tzDate: (seconds) => uPlot.tzDate(new Date(seconds * 1000), 'Etc/UTC'),
    scales: bars ? { x: { time: false, range: [0.5, x.length + 0.5] }, y: { range: fromZero } } : { x: { time: dated } },
    axes: [bars ? { incrs: [1, 2, 5, 10, 20], space: 25, grid: { show: false } } : {}, {}],
    series: [{ label: bars ? 'Bucket' : 'Time' }, ...series],
  }, [x, ...lines], sections[index]);
  addEventListener('resize', () => chart.setSize(size()));
});`;

const escaped = (text: string): string => text.replace(/[&<>"]/g, (mark) => `&#${mark.charCodeAt(0)};`);

const rounded = (value: number | null): number | null => value && Number(value.toPrecision(5));

function runningSum(values: readonly (number | null)[]): (number | null)[] {
  let sum = 0;
  return values.map((value) => (value === null ? null : (sum += value)));
}

/** The series of each chart, from a report without groups. */
function pageData({ summary, ic, returns, turnover }: FactorReport): object {
  const rows = summary.toRows();
  const horizons = [...new Set(ic.column('horizon'))];
  const times = ic
    .column('time')
    .slice(0, ic.numRows / horizons.length)
    .toValues();
  const dated = times[0] instanceof Date;
  const x = times.map((time) => Number(time) / (dated ? 1000 : 1));
  const overTime = (
    title: string,
    table: FactorReport['ic'],
    name: string,
    change = (values: (number | null)[]) => values,
  ) => {
    const all = table.column(name).toValues();
    return {
      title,
      x,
      lines: horizons.map((_, i) => change(all.slice(i * x.length, (i + 1) * x.length)).map(rounded)),
    };
  };
  const buckets = summary.columnNames.filter((name) => name.startsWith('bucket_'));
  const perRow = (horizon: number) => {
    const row = rows.find((own) => own.horizon === horizon) ?? {};
    return buckets.map((name) => rounded(row[name] && (1e4 * row[name]) / horizon));
  };
  const title = 'Mean return by bucket, in basis points a row';
  const charts = [
    { title, x: buckets.map((_, i) => i + 1), lines: horizons.map(perRow), bars: true },
    overTime('Rank IC, summed over time', ic, 'ic', runningSum),
    overTime('Long-short wealth', returns, 'wealth'),
    overTime('Long-short drawdown', returns, 'drawdown'),
    overTime('Turnover of the highest bucket', turnover, buckets[0]),
    overTime('Rank autocorrelation', turnover, 'autocorrelation'),
    overTime('Coverage', ic, 'coverage'),
  ];
  return { horizons, dated, charts };
}

function tableHtml(table: Table): string {
  const columns = Array.from(table.columns, ([name, column]) => ({
    name,
    align: isNumeric(column.type) ? '' : ' class="text"',
    texts: column.type.kind === 'float' ? roundedTexts(column.toValues() as number[]) : cellTexts(column),
  }));
  const rowHtml = (tag: string, textOf: (column: (typeof columns)[number]) => string | null): string =>
    `<tr>${columns.map((column) => `<${tag}${column.align}>${escaped(textOf(column) ?? '')}</${tag}>`).join('')}</tr>`;
  const rows = Array.from({ length: table.numRows }, (_, row) => rowHtml('td', ({ texts }) => texts[row]));
  return `<div class="table"><table>${rowHtml('th', ({ name }) => name)}${rows.join('\n')}</table></div>`;
}

/** One page that needs no other file: the tables and uPlot's charts of a report without groups, then the groups' tables. */
export function reportPage(formula: string, report: FactorReport, tables: { whole: Table[]; groups: Table[] }): string {
  const library = (file: string): string =>
    readFileSync(createRequire(import.meta.url).resolve(`uplot/dist/${file}`), 'utf8');
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escaped(formula)}</title>
<style>${library('uPlot.min.css')}${STYLE}</style>
<h1>${escaped(formula)}</h1>
<p>Returns run from the row on which the factor is known, before costs. Bucket 1 is the highest, and long-short is that less the lowest.</p>
${tables.whole.map(tableHtml).join('\n')}
<div id="charts"></div>
${tables.groups.length > 0 ? '<h2>By group</h2>' : ''}${tables.groups.map(tableHtml).join('\n')}
<script id="data" type="application/json">${JSON.stringify(pageData(report))}</script>
<script>${library('uPlot.iife.min.js')}</script>
<script>${SCRIPT}</script>
</html>
`;
}
