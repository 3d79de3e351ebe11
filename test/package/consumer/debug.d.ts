// The types of @platformatic/kafka import this package, which has none.
declare module 'debug' {
  export type Debugger = unknown;
}
