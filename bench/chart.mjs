// node bench/chart.mjs RESULTS CHART.svg [--only REGEXP]
// Draws the ratios that `npm run bench -- --json RESULTS` kept. --only is matched against "suite: case: peer".
import { readFileSync, writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';

/** The headline cases. A chart of every case would have hundreds of bars. */
const HEADLINES = [
  '^deciles: (?!threads)',
  '^factors:',
  '^files: (CSV|Parquet) by id',
  '^stream: (push|bar), (geometric mean|median)',
  '^indicators: (indicators, geometric mean|(EMA|T3|MACD)\\(.*TA-Lib)',
  '^poisson: .* 0.05 to 5,000:',
  '^frame: (filter|sort), 10,000,000.*Polars',
  '^csv: read 1 million',
  '^arrow: (readParquet, snappy|toParquet), 1,000,000.*polars',
  '^matrix: Chromium, ',
].join('|');
const [WIDTH, ROW, LEFT, RIGHT, TOP] = [720, 18, 390, 670, 44];
/** The chart has a background of its own, so it is legible on any page. */
const STYLE = `
  text { font: 12px system-ui, sans-serif; fill: #1f2328 }
  .suite { font-weight: 600 } .quiet { fill: #59636e } .page { fill: #fff } line { stroke: #d1d9e0 }
  .even { stroke: #59636e } .win { fill: #2f7ed8 } .loss { fill: #d9730d }
  @media (prefers-color-scheme: dark) {
    text { fill: #f0f6fc } .quiet { fill: #9198a1 } .page { fill: #0d1117 } line { stroke: #3d444d } .even { stroke: #9198a1 }
  }`;

const escaped = (text) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
const times = (ratio) => `${Number(ratio.toPrecision(ratio < 100 ? 2 : 3))}×`;
const text = (x, y, anchor, kind, content) =>
  `<text x="${x}" y="${y}" text-anchor="${anchor}" class="${kind}">${escaped(content)}</text>`;

function barsOf(file, only) {
  const results = readFileSync(file, 'utf8').split('\n').filter(Boolean).map(JSON.parse);
  return results
    .flatMap(({ suite, name, ratios = {} }) =>
      Object.entries(ratios).map(([peer, ratio]) => ({ suite, name, peer, ratio })),
    )
    .filter(({ suite, name, peer }) => only.test(`${suite}: ${name}: ${peer}`));
}

function chartOf(bars) {
  const logs = bars.map(({ ratio }) => Math.log10(ratio));
  const [low, high] = [Math.min(0, ...logs) - 0.1, Math.max(0.3, ...logs)];
  const xOf = (ratio) => Math.round(LEFT + ((RIGHT - LEFT) * (Math.log10(ratio) - low)) / (high - low));

  const marks = [];
  let y = TOP;
  for (const [index, { suite, name, peer, ratio }] of bars.entries()) {
    const before = bars[index - 1];
    if (before?.suite !== suite) marks.push(text(12, (y += ROW + 4), 'start', 'suite', suite));
    y += ROW;
    if (before?.suite !== suite || before.name !== name) marks.push(text(20, y, 'start', 'quiet', name));
    const [from, to] = [xOf(Math.min(ratio, 1)), xOf(Math.max(ratio, 1))];
    marks.push(
      text(LEFT - 4, y, 'end', 'peer', peer),
      `<rect x="${from}" y="${y - 10}" width="${to - from}" height="12" class="${ratio < 1 ? 'loss' : 'win'}"/>`,
      text(to + 5, y, 'start', 'ratio', times(ratio)),
    );
  }
  const ticks = [0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100, 300, 1000].filter(
    (tick) => xOf(tick) >= LEFT && xOf(tick) <= RIGHT,
  );
  const grid = ticks.flatMap((tick) => [
    `<line x1="${xOf(tick)}" x2="${xOf(tick)}" y1="${TOP + 6}" y2="${y + 8}" class="${tick === 1 ? 'even' : 'grid'}"/>`,
    text(xOf(tick), TOP, 'middle', 'quiet', times(tick)),
  ]);
  const title = "The peer's time divided by quantframe's, on a log scale. Left of 1×, the peer is faster.";
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" viewBox="0 0 ${WIDTH} ${y + 18}" role="img">`,
    `<title>${title}</title><style>${STYLE}</style>`,
    '<rect width="100%" height="100%" rx="6" class="page"/>',
    text(12, 20, 'start', 'title', title),
    ...grid,
    ...marks,
    '</svg>\n',
  ].join('\n');
}

const { values, positionals } = parseArgs({ allowPositionals: true, options: { only: { type: 'string' } } });
if (positionals.length !== 2) throw new Error('Usage: node bench/chart.mjs RESULTS CHART.svg [--only REGEXP]');
const bars = barsOf(positionals[0], new RegExp(values.only ?? HEADLINES));
if (bars.length === 0) throw new Error(`${positionals[0]} has no ratio that is selected.`);
writeFileSync(positionals[1], chartOf(bars));
