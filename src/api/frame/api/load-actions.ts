let actions: typeof import('./actions.js') | undefined;

/** The actions, with all the code that computes a frame. Describing one needs none of it, so it is loaded on first use. */
export async function loadActions(): Promise<typeof import('./actions.js')> {
  actions ??= await import('./actions.js');
  return actions;
}
