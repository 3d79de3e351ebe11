// A live screener on a generated tick feed: bars, session VWAP, a decile, and an alert on each closed crossing.
import { once } from 'node:events';
import { Engine } from 'quantframe';
import { WebSocket, WebSocketServer } from 'ws';

// The feed: 20 made-up tickers trade every five seconds, and half an hour is sent at once.
const OPEN = Date.parse('2024-05-01T13:30Z');
const priceOf = (i, s) => 100 + i + 5 * Math.sin(s / (150 + 9 * i));
const feed = new WebSocketServer({ host: '127.0.0.1', port: 0 }).on('connection', (socket) => {
  for (let s = 0; s < 1800; s += 5) {
    const trade = (_, i) => ({ id: `GEN${i}`, at: OPEN + 1000 * s, price: priceOf(i, s), size: 1 + i });
    socket.send(JSON.stringify(Array.from({ length: 20 }, trade)));
  }
  socket.close();
});
await once(feed, 'listening');

const engine = new Engine();
const ticks = { id: 'string', at: 'timestamp', price: 'float', size: 'float' };
const columns = { Close: 'last(price)', Volume: 'sum(size)', Value: 'sum(price * size)' };
const m1 = await engine.frames.resample('m1', ticks, { id: 'id', time: 'at', every: '1m', columns, keep: '1d' });
await engine.frames.resample('m5', 'm1', { every: '5m', columns: { Close: 'last(Close)' }, keep: '5d' });

const session = "reset = dateTrunc('1d', at, zone = 'America/New_York')";
const vwap = `CUMSUM(Value, ${session}) / CUMSUM(Volume, ${session})`;
const alert = (table, { bar }) => {
  for (const r of table.toRows()) console.log(`${bar} ${r.id} over VWAP ${r.vwap.toFixed(2)}, decile ${r.decile}`);
};
const formulas = { vwap, decile: 'DECILE(ROC(m5.Close, 1))' };
await engine.subscribe(formulas, alert, { on: 'close', where: 'CROSSOVER(m1.Close, vwap)' });

const socket = new WebSocket(`ws://127.0.0.1:${feed.address().port}`);
socket.on('message', (data) => m1.append(JSON.parse(data)));
await once(socket, 'close');
await m1.advance(OPEN + 1_800_000);
feed.close();
