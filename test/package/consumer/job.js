/** Runs the main job, large enough to go to workers, and gives a checksum of its deciles. */
export async function mainJob({ DataFrame, Engine }, options) {
  const [series, days] = [500, 1000];
  const Price = Float64Array.from({ length: series * days }, (_, row) => 100 + ((row * row) % 1009) / 16);
  const id = Array.from(Price, (_, row) => `S${Math.floor(row / days)}`);
  const date = Int32Array.from(Price, (_, row) => row % days);
  const engine = new Engine(options);
  await engine.frames.bind('prices', DataFrame.from({ id, date, Price }), { id: 'id', time: 'date' });
  // A frame's first light query stays on the calling thread.
  await engine.history('DECILE(RSI(Price, 14))');
  const deciles = (await engine.history('DECILE(RSI(Price, 14))')).column('value').toArray();
  return deciles.reduce((sum, decile) => (31 * sum + (decile || 0)) % 1_000_000_007, 0);
}
