/** How to reach a Kafka cluster. */
export interface ClusterOptions {
  /** Some of its brokers, each as `host:port`. */
  readonly brokers: readonly string[];
  /** `true`, or the options of Node's `tls.connect`. */
  readonly tls?: boolean | Readonly<Record<string, unknown>>;
  readonly sasl?: {
    readonly mechanism: 'PLAIN' | 'SCRAM-SHA-256' | 'SCRAM-SHA-512';
    readonly username: string;
    readonly password: string;
  };
}
