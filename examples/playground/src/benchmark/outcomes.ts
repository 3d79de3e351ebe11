/** The run that ratios are taken against. The other libraries have one thread too. */
export const BASELINE = 'quantframe, 1 thread';
export const THREADED = 'quantframe, all cores';

/** The libraries, in the order that they run. */
export const LIBRARIES = [BASELINE, THREADED, 'Arquero', 'DuckDB-wasm'] as const;

/** The name of a library. */
export type Library = (typeof LIBRARIES)[number];

/** The median time in milliseconds, or why there is none. */
export type Outcome = number | 'unable' | 'differs';
