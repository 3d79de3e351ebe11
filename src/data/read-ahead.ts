/**
 * The results of `start(0)` up to `start(count - 1)`, in order. While one is awaited or used, up to `ahead(done)` of the
 * later ones are under way. Their errors wait for their turn.
 */
export async function* readAhead<T>(
  count: number,
  start: (index: number) => T | Promise<T>,
  ahead: (done: number) => number,
): AsyncGenerator<T> {
  const begin = async (index: number): Promise<T> => start(index);
  const pending: Promise<T>[] = [];
  for (let done = 0, started = 0; done < count; done++) {
    while (started < count && started <= done + ahead(done)) {
      const result = begin(started++);
      result.catch(() => {});
      pending.push(result);
    }
    yield await (pending.shift() as Promise<T>);
  }
}
