import { type Codes, jointCodes } from '../../column/codes.js';
import type { Column } from '../../column/column.js';
import type { Action } from '../action.js';
import { flattenAll } from './columns.js';

/** Each row's group by some keys. With none, all `rows` rows are one group. */
export async function groupCodes(keys: readonly Column[], rows: number, action: Action): Promise<Codes> {
  return action.run(jointCodes(await action.run(flattenAll(keys)), rows));
}
