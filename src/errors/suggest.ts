const MOST_LISTED = 12;

/** Edits between two names, where swapping neighbours counts as one (optimal string alignment). */
function distance(a: string, b: string): number {
  const rows = [Array.from({ length: b.length + 1 }, (_, j) => j)];
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    for (let j = 1; j <= b.length; j++) {
      row[j] = Math.min(rows[i - 1][j] + 1, row[j - 1] + 1, rows[i - 1][j - 1] + (a[i - 1] === b[j - 1] ? 0 : 1));
      if (i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1]) {
        row[j] = Math.min(row[j], rows[i - 2][j - 2] + 1);
      }
    }
    rows.push(row);
  }
  return rows[a.length][b.length];
}

/** The known name that `name` is most likely a slip for. */
export function nearestName(name: string, known: Iterable<string>): string | undefined {
  const wanted = name.toLowerCase();
  let limit = Math.min(3, Math.max(1, Math.floor(wanted.length / 3)));
  let nearest: string | undefined;
  let containing: string | undefined;
  for (const candidate of known) {
    const other = candidate.toLowerCase();
    if (wanted.length > 2 && other.includes(wanted)) containing ??= candidate;
    if (Math.abs(other.length - wanted.length) > limit || wanted.length > 100) continue;
    const edits = distance(wanted, other);
    if (edits <= limit) [nearest, limit] = [candidate, edits - 1];
  }
  return nearest ?? containing;
}

/** A sentence that offers the nearest name, or else lists the first of the known ones. */
export function suggest(name: string, known: readonly string[], spell: (name: string) => string = String): string {
  const nearest = nearestName(name, known);
  if (nearest !== undefined) return `Did you mean ${spell(nearest)}?`;
  if (known.length === 0) return 'There are none.';
  const more = known.length > MOST_LISTED ? ` and ${known.length - MOST_LISTED} more` : '';
  return `The choices are ${known.slice(0, MOST_LISTED).map(spell).join(', ')}${more}.`;
}
