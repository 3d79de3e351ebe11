/** The code for changes, subscriptions, joins, ranges, stores and streams, once it is loaded. */
export let deferred: typeof import('./deferred.js') | undefined;

/** Loads that code when it is first needed, so that a page that only queries does not pay for it. */
export async function loadDeferred(): Promise<typeof import('./deferred.js')> {
  return (deferred ??= await import('./deferred.js'));
}
