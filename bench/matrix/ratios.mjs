// What a measured cell is compared with.
import { INTERFACES, nameOf } from './plan.mjs';

/** An operation that takes less for a row only hands its columns on, so its cost for a row means nothing. */
const LEAST_NS = 0.1;

/** Nanoseconds for a row. A subscription's rows are those of one bar. */
const costOf = ({ via, ms, rows, ids }) => (ms * 1e6) / (via === 'subscription' ? ids : rows);

/** The cell's cost as a multiple of that on the regular panel. */
function multipleOf(cell, regular) {
  const [byRow, byId] = ['rows', 'ids'].map((unit) => cell.ms / cell[unit] / (regular.ms / regular[unit]));
  // A newest value needs all of an id's rows for some functions, and a few for others.
  if (INTERFACES[cell.via].byId) return Math.min(byRow, byId);
  return costOf(regular) < LEAST_NS ? undefined : byRow;
}

/** The cell's time over that of a copy that reads and writes as many bytes in all, if it is a kernel on one thread. */
function copiesOf({ item, via, ms, copy }) {
  if (via !== 'one thread') return undefined;
  const inputs = new Set(item.name.match(/[A-Z][a-z]+/g)).size;
  return ms / ((copy * (inputs + 1)) / 2);
}

/** Each of our cells that was measured, with its cost and its ratios. Those to peers are the peer's time over ours. */
export function withRatios(cells) {
  const other = (cell, change) => [cells.get(nameOf({ ...cell, ...change }))].find((found) => found?.ms !== undefined);
  const ours = [...cells.values()].filter(({ via, ms }) => via in INTERFACES && ms !== undefined);
  return ours.map((cell) => {
    const { peers = [], with: base } = INTERFACES[cell.via];
    const [ns, regular, beside] = [costOf(cell), other(cell, { shape: 'regular' }), other(cell, { via: base })];
    const timedPeers = peers.flatMap((via) => other(cell, { via, size: 'peers' }) ?? []);
    return {
      ...cell,
      ns,
      multiple: regular && regular !== cell ? multipleOf(cell, regular) : undefined,
      overhead: beside && cell.ms / cell.rows / (beside.ms / beside.rows),
      copies: copiesOf(cell),
      ratios: Object.fromEntries(timedPeers.map((peer) => [peer.via, costOf(peer) / ns])),
    };
  });
}
