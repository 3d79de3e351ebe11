// npm run test:package: the packed library, used from outside the checkout in every way that docs/bundling.md names.
import './contents.mjs';
import './subsets.mjs';
import './node.mjs';
import './types.mjs';
import './bundlers.mjs';
import './policies.mjs';
