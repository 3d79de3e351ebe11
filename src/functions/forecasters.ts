// Each forecaster's value on a row is its forecast of the next row. Each is a private part that forecasts through
// gaps, which is how src/ops/forecast looks further ahead, and a public function that is missing on them.
import type { Declaration } from '../expr/declaration.js';
import { MAX_INITIAL_VALUES } from '../expr/limits.js';
import { bounded, composed, part, scanned, series } from './parameters.js';

const category = 'Forecasters';

const weight = (name: string, fallback?: number) => bounded(name, 0, 1, fallback);

/** The body that gives a part's forecast on the rows that have a value. The part calls that value `y`. */
const onValues = (name: string, parameters: string) =>
  composed(`ISFINITE(x) ? ${name}(ISFINITE(x) ? x : null, ${parameters}) : null`);

export const FORECASTERS: readonly Declaration[] = [
  // With `settles` it starts as a plain mean, so that the first value does not linger under a small weight.
  part('_SES', [...series('y'), weight('alpha'), weight('settles', 0)], {
    kind: 'series',
    call: ({ alpha, settles }) => ({ ...scanned('smoothLevel', { fields: 1 }, alpha, settles), gaps: 'keep' }),
  }),
  {
    name: 'SES',
    category,
    description: "Simple exponential smoothing's forecast of the next row, started from the first value.",
    example: 'SES(Volume, 0.2)',
    parameters: [...series('x'), weight('alpha')],
    body: onValues('_SES', 'alpha'),
  },

  // Holt and Holt-Winters are in error-correction form. The first state is the next row's level, which is this row's
  // plus the second state, the damped trend.
  part('_TREND', series('error', 'alpha', 'beta', 'phi'), composed('phi * (PREV(state = 2) + alpha * beta * error)')),
  part(
    '_LEVEL',
    series('error', 'alpha', 'beta', 'phi'),
    composed('PREV(state = 1) + alpha * error + _TREND(error, alpha, beta, phi)'),
  ),
  part(
    '_HOLT_STEPS',
    series('y', 'error', 'alpha', 'beta', 'phi'),
    composed('RECUR([_LEVEL(error, alpha, beta, phi), _TREND(error, alpha, beta, phi)], [[y], [0]])'),
  ),
  part(
    '_HOLT',
    series('y', 'alpha', 'beta', 'phi'),
    composed('_HOLT_STEPS(y, COALESCE(y - PREV(state = 1), 0), alpha, beta, phi)'),
  ),
  {
    name: 'HOLT',
    category,
    description: "Holt's forecast of the next row, from a level and a trend that phi damps. It starts with no trend.",
    example: 'HOLT(Close, 0.3, 0.1, 0.95)',
    parameters: [...series('x'), weight('alpha'), weight('beta'), weight('phi', 1)],
    body: onValues('_HOLT', 'alpha, beta, phi'),
  },

  // The third state is the season, and the fourth the forecast. The first season's values are its start, with a level
  // of 0: in an additive model that gives the same forecasts as a level at their mean.
  part(
    '_HOLT_WINTERS_STEPS',
    series('start', 'error', 'season', 'alpha', 'beta', 'gamma', 'phi'),
    composed(`RECUR(
      [
        _LEVEL(error, alpha, beta, phi),
        _TREND(error, alpha, beta, phi),
        PREV(season, state = 3) + gamma * error,
        _LEVEL(error, alpha, beta, phi) + PREV(season - 1, state = 3)
      ],
      [[0], [0], [start], [COALESCE(LAG(start, season - 1), 0)]], state = 4, rows = season)
      + 0 * LAG(start, season - 1)`),
  ),
  part(
    '_HOLT_WINTERS',
    series('y', 'season', 'alpha', 'beta', 'gamma', 'phi'),
    composed('_HOLT_WINTERS_STEPS(_SES(y, 1), COALESCE(y - PREV(state = 4), 0), season, alpha, beta, gamma, phi)'),
  ),
  {
    name: 'HOLT_WINTERS',
    category,
    description:
      "The additive Holt-Winters forecast of the next row, for a season of so many rows. It starts from the first season's values.",
    example: 'HOLT_WINTERS(Volume, 5, 0.2, 0.1, 0.1)',
    parameters: [
      ...series('x'),
      { name: 'season', kind: 'integer', min: 2, max: MAX_INITIAL_VALUES },
      weight('alpha'),
      weight('beta'),
      weight('gamma'),
      weight('phi', 1),
    ],
    body: onValues('_HOLT_WINTERS', 'season, alpha, beta, gamma, phi'),
  },

  // The smoothed size of a demand, and 0 before the first.
  part('_SIZE', series('y', 'alpha'), composed('COALESCE(_SES(y > 0 ? y : null, alpha), 0)')),
  // On a row with demand, the rows with a value since the last such row. `count` is how many there have been in all.
  part(
    '_INTERVAL',
    series('y', 'count'),
    composed('y > 0 ? count - COALESCE(LAG(_SES(y > 0 ? count : null, 1)), 0) : null'),
  ),
  part(
    '_CROSTON',
    series('y', 'alpha'),
    composed('_SIZE(y, alpha) / COALESCE(_SES(_INTERVAL(y, CUMSUM(ISFINITE(y))), alpha), 1)'),
  ),
  {
    name: 'CROSTON',
    category,
    description:
      "Croston's forecast of the next row of intermittent demand. Unless corrected is 0, the Syntetos-Boylan correction takes off alpha / 2 of it.",
    example: 'CROSTON(GREATEST(Close - Open, 0), 0.1)',
    parameters: [
      ...series('x'),
      weight('alpha', 0.1),
      { name: 'corrected', kind: 'integer', min: 0, max: 1, default: 1 },
    ],
    body: composed('(1 - corrected * alpha / 2) * (ISFINITE(x) ? _CROSTON(ISFINITE(x) ? x : null, alpha) : null)'),
  },
  part(
    '_TSB',
    [...series('y', 'alpha', 'beta'), weight('settles', 0)],
    composed('_SIZE(y, alpha) * _SES(y > 0, beta, settles)'),
  ),
  {
    name: 'TSB',
    category,
    description:
      "Teunter, Syntetos and Babai's forecast of the next row: the size of a demand smoothed by alpha, times its chance smoothed by beta.",
    example: 'TSB(GREATEST(Close - Open, 0), 0.1, 0.05)',
    parameters: [...series('x'), weight('alpha'), weight('beta')],
    body: onValues('_TSB', 'alpha, beta'),
  },
];
