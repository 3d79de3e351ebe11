const quantframe = require('quantframe');
const { mainJob } = require('./job.js');

mainJob(quantframe).then(console.log);
