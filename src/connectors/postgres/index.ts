export { type PostgresOptions, postgresStore } from './store.js';
