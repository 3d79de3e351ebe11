// The main job, on generated prices: each of 20 made-up tickers takes a seeded random walk for a year.
import { DataFrame, Engine } from 'quantframe';

let seed = 2024;
const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;

const [id, date, Price] = [[], [], []];
for (let ticker = 1; ticker <= 20; ticker++) {
  for (let day = 1, price = 100; day <= 366; day++) {
    price *= 1 + 0.04 * (random() - 0.5);
    id.push(`GEN${String(ticker).padStart(2, '0')}`);
    date.push(new Date(Date.UTC(2024, 0, day)));
    Price.push(price);
  }
}

const engine = new Engine();
await engine.frames.bind('prices', DataFrame.from({ id, date, Price }), { id: 'id', time: 'date' });
const table = await engine.latest({ price: 'Price', rsi: 'RSI(Price, 14)', decile: 'DECILE(RSI(Price, 14))' });

console.log('DECILE(RSI(Price, 14)) on generated prices. Decile 1 has the highest RSI.\n');
console.log(table.toString());
