// Preloaded into each Node consumer: prints how many tasks its workers finished.
let tasks = 0;
process.on('worker', (worker) => worker.on('message', ({ kind }) => (tasks += kind === 'done')));
process.on('exit', () => console.log(tasks));
