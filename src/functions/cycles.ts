import type { Declaration, SeriesCall } from '../expr/declaration.js';
import { composed, part, series, several, windowed } from './parameters.js';

const category = 'Cycles and filters';

/** The longest cycle that the discriminator can report, in rows. */
const LONGEST = 50;

/** A sum over a number of rows that changes from row to row. `back` is 0 for the newest. */
function overCycle(weigh: (back: number, length: number) => number): SeriesCall {
  const args: number[] = [];
  for (let length = 1; length <= LONGEST; length++) {
    for (let back = length - 1; back >= 0; back--) args.push(weigh(back, length));
  }
  return { ...windowed('variableSum', { n: LONGEST }), args, gaps: 'keep', warmUp: 0, weight: 16 };
}

/** Ehlers' Hilbert transforms (Rocket Science for Traders, 2001), started where TA-Lib starts them. */
export const CYCLES: readonly Declaration[] = [
  // The smoothed price, which is zero before row `start`.
  part('_CYCLE_INPUT', series('x', 'start'), composed('IF(ISNULL(_WAIT(0 * x, start)), 0 * x, WMA(x, 4))')),
  // The homodyne discriminator, from rest on the six rows before `start`. The factors of 0.2 in its four averages are
  // left out, since the ratio that gives the period does not notice them.
  {
    name: '_HILBERT',
    description: '',
    parameters: series('x', 'start'),
    ...several(
      {
        period: 'RECUR(steps, initial, state = 8)',
        inphase: "LAG(RECUR(steps, initial, state = 1), 3, gaps = 'skip')",
        quadrature: 'RECUR(steps, initial, state = 3)',
      },
      {
        smooth: '_CYCLE_INPUT(x, start)',
        initial: '[[_WAIT(0 * x, start - 6), 0, 0, 0, 0, 0], 0, 0, 0, 0, 0, 0, 0]',
        steps: '[detrended, turned, q1, i2, q2, real, imaginary, 0.2 * limited + 0.8 * before]',
        before: 'PREV(state = 8)',
        gain: '0.0962 * 0.075 * before + 0.0962 * 0.54',
        taps: '0.5769 / 0.0962',
        detrended: '(DIFF(smooth, 6) + taps * LAG(DIFF(smooth, 2), 2)) * gain',
        turned: 'detrended - PREV(6, state = 1) + taps * (PREV(2, state = 1) - PREV(4, state = 1))',
        q1: 'turned * gain',
        jI: 'PREV(3, state = 2) * gain',
        jQ: '(q1 - PREV(6, state = 3) + taps * (PREV(2, state = 3) - PREV(4, state = 3))) * gain',
        i2: 'PREV(3, state = 1) - jQ + 0.8 * PREV(state = 4)',
        q2: 'q1 + jI + 0.8 * PREV(state = 5)',
        real: 'i2 * PREV(state = 4) + q2 * PREV(state = 5) + 0.8 * PREV(state = 6)',
        imaginary: 'i2 * PREV(state = 5) - q2 * PREV(state = 4) + 0.8 * PREV(state = 7)',
        measured: 'COALESCE(8 * ATAN(1) / ATAN(imaginary / real), before)',
        limited: 'CLIP(CLIP(measured, 0.67 * before, 1.5 * before), 6, 50)',
      },
    ),
  },
  // The smoothed period of the dominant cycle.
  part('_PERIOD', series('x', 'start'), composed('_SMOOTH(_HILBERT(x, start), 0.33)')),
  // That period in whole rows.
  part('_CYCLE_LENGTH', series('x'), composed('FLOOR(_PERIOD(x, 37) + 0.5)')),
  // Sums over the last `length` rows: with the sine of one cycle, with its cosine, and the mean.
  part('_SINE_SUM', series('x', 'length'), {
    kind: 'series',
    call: () => overCycle((back, length) => Math.sin((2 * Math.PI * back) / length)),
  }),
  part('_COSINE_SUM', series('x', 'length'), {
    kind: 'series',
    call: () => overCycle((back, length) => Math.cos((2 * Math.PI * back) / length)),
  }),
  part('_CYCLE_MEAN', series('x', 'length'), { kind: 'series', call: () => overCycle((_, length) => 1 / length) }),
  // The phase of the dominant cycle in degrees, corrected for the lag of the smoothing.
  part(
    '_PHASE',
    series('x'),
    composed('turned - 360 * (turned > 315)', {
      real: '_SINE_SUM(_CYCLE_INPUT(x, 37), _CYCLE_LENGTH(x))',
      imaginary: '_COSINE_SUM(_CYCLE_INPUT(x, 37), _CYCLE_LENGTH(x))',
      turned: 'ATAN(real / imaginary) * (45 / ATAN(1)) + 90 + 360 / _PERIOD(x, 37) + 180 * (imaginary < 0)',
    }),
  ),
  // The sine of the phase, so many degrees ahead.
  part('_WAVE', series('x', 'ahead'), composed('SIN((_PHASE(x) + ahead) * (ATAN(1) / 45))')),
  {
    name: 'HT_DCPERIOD',
    category,
    description: 'The period of the dominant cycle, in rows, by the Hilbert transform.',
    example: 'HT_DCPERIOD(Close)',
    parameters: series('x'),
    body: composed('_AFTER(_PERIOD(x, 12), x, 32)'),
  },
  {
    name: 'HT_DCPHASE',
    category,
    description: 'The phase of the dominant cycle, from -45 to 315 degrees, by the Hilbert transform.',
    example: 'HT_DCPHASE(Close)',
    parameters: series('x'),
    body: composed('_AFTER(_PHASE(x), x, 63)'),
  },
  {
    name: 'HT_PHASOR',
    category,
    description: 'The phasor components of the Hilbert transform.',
    example: 'HT_PHASOR(Close)',
    parameters: series('x'),
    ...several({
      inphase: '_AFTER(_HILBERT(x, 12).inphase, x, 32)',
      quadrature: '_AFTER(_HILBERT(x, 12).quadrature, x, 32)',
    }),
  },
  {
    name: 'HT_SINE',
    category,
    description:
      "The Hilbert transform's sine wave: the sine of the dominant cycle's phase, and that of 45 degrees more.",
    example: 'HT_SINE(Close)',
    parameters: series('x'),
    ...several({
      sine: '_AFTER(_WAVE(x, 0), x, 63)',
      leadsine: '_AFTER(_WAVE(x, 45), x, 63)',
    }),
  },
  {
    name: 'HT_TRENDLINE',
    category,
    description: "The Hilbert transform's instantaneous trend line: the mean over one dominant cycle, smoothed.",
    example: 'HT_TRENDLINE(Close)',
    parameters: series('x'),
    body: composed('_AFTER(WMA(_CYCLE_MEAN(x, _CYCLE_LENGTH(x)), 4), x, 63)'),
  },
  {
    name: 'HT_TRENDMODE',
    category,
    description: '1 in a trend and 0 in a cycle, by the Hilbert transform.',
    example: 'HT_TRENDMODE(Close)',
    parameters: series('x'),
    body: composed('(isFar || !(isYoung || keepsPace)) + 0 * HT_TRENDLINE(x)', {
      isFar: 'ABS(WMA(x, 4) / HT_TRENDLINE(x) - 1) >= 0.015',
      crosses: 'CROSSOVER(_WAVE(x, 0), _WAVE(x, 45)) || CROSSUNDER(_WAVE(x, 0), _WAVE(x, 45))',
      isYoung: 'COALESCE(BARSSINCE(crosses) + 1 < _PERIOD(x, 37) / 2, false)',
      pace: 'DIFF(_PHASE(x)) * _PERIOD(x, 37) / 360',
      keepsPace: 'pace > 0.67 && pace < 1.5',
    }),
  },
];
