// The PostgreSQL connector against a real database, and the server as a real process.
import { startDatabase } from './database.mjs';
import { runSuites } from './suites.mjs';

await runSuites(['postgres', 'crashes', 'browser', 'proxy'], { database: startDatabase });
