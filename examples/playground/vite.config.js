export default {
  // Relative addresses, so that the built files work from any folder of any static host.
  base: './',
  build: { reportCompressedSize: false, rolldownOptions: { checks: { bundlerTimings: false } } },
  worker: { format: 'es' },
};
