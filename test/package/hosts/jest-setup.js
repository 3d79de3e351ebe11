import { DecompressionStream, TransformStream } from 'node:stream/web';
import { TextDecoder, TextEncoder } from 'node:util';

Object.assign(globalThis, { DecompressionStream, TextDecoder, TextEncoder, TransformStream });
