/** What a forecast can say of an item. A note that `refuses` is the reason why the item has no forecast. */
export const NOTES = {
  'no history': { refuses: true, meaning: 'No forecast, since no demand is known.' },
  'too short': { refuses: true, meaning: 'No forecast, since there are too few values to measure its errors by.' },
  'too large': { refuses: true, meaning: 'No forecast, since a demand is above 1e11. Use a larger unit.' },
  stale: { refuses: true, meaning: 'No forecast, since the history stops long before that of the table.' },
  'absent rows': {
    refuses: true,
    meaning: "No forecast, since rows are absent and the table has no zeros. Set absent to 'zero' or 'unknown'.",
  },
  'missing forecasts': { refuses: false, meaning: 'No stock, since a period of the lead time has no point forecast.' },
  'negative demand': { refuses: false, meaning: 'Values below zero were taken as zero.' },
  'all zero': { refuses: false, meaning: 'There has been no demand to learn from.' },
  gaps: { refuses: false, meaning: 'Periods without a value were taken as unknown, and not as zero.' },
  short: { refuses: false, meaning: 'With under 20 values, the quantiles are rough.' },
} as const;

/** One of them. */
export type Note = keyof typeof NOTES;
