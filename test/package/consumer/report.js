import { mainJob } from './job.js';

/** Runs the main job in a page, after `before`, and sends what happened to the address in the page's query. */
export async function report(quantframe, before) {
  const outcome = { tasks: 0, violations: [] };
  addEventListener('securitypolicyviolation', (event) => outcome.violations.push(event.effectiveDirective));
  globalThis.Worker = class extends Worker {
    constructor(...args) {
      super(...args);
      this.addEventListener('message', ({ data }) => (outcome.tasks += data.kind === 'done'));
    }
  };
  try {
    outcome.before = await before?.();
    outcome.checksum = await mainJob(quantframe);
  } catch (error) {
    outcome.error = `${error.code ?? error.type}: ${error.message}`;
  }
  location.href = `${new URLSearchParams(location.search).get('to')}?${encodeURIComponent(JSON.stringify(outcome))}`;
}
