export { readConfig } from './config/read.js';
export type { ServedDataset as Dataset } from './datasets/dataset.js';
export { DEFAULT_LIMITS, type Limits } from './limits.js';
export type { LogRecord } from './log.js';
export type { ServerOptions } from './options.js';
export type { Processor, ProcessorContext } from './processors/processor.js';
export { type QueryRequest, queryProcessor } from './processors/query.js';
export type { JsonSchema } from './schema.js';
export { type Server, serve } from './serve.js';
