import { useEffect } from 'preact/hooks';

/** Ticks while the view is on show. Each waits for the last, so a slow machine builds up no queue. */
export function useTicks(tick: () => Promise<void>, pauseMs: number): void {
  useEffect(() => {
    let stopped = false;
    const loop = async () => {
      if (stopped) return;
      await tick();
      setTimeout(loop, pauseMs);
    };
    setTimeout(loop, pauseMs);
    return () => (stopped = true);
  }, []);
}
