/** One line of the log. */
export interface LogRecord {
  readonly time: string;
  readonly level: 'info' | 'error';
  readonly event: string;
  readonly [field: string]: unknown;
}

/** What is logged: everything, all but requests, or nothing, as JSON lines on standard error; or your own sink. */
export type LogOption = 'requests' | 'events' | 'off' | ((record: LogRecord) => void);

/** Records an event. One with an `error` field is an error. */
export type Logger = (event: string, fields?: Readonly<Record<string, unknown>>) => void;

/** The logger that an option asks for. */
export function loggerFor(option: LogOption = 'requests'): Logger {
  const write = typeof option === 'function' ? option : (record: LogRecord) => console.error(JSON.stringify(record));
  return (event, fields = {}) => {
    if (option === 'off' || (option === 'events' && event === 'request')) return;
    const error = fields.error instanceof Error ? fields.error.message : fields.error;
    write({ time: new Date().toISOString(), level: error ? 'error' : 'info', event, ...fields, error });
  };
}
