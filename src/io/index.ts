export type { Content, Input } from './input/input.js';
