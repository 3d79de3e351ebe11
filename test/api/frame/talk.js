// The two transforms of "Spark @ Bloomberg: Dynamic Composable Analytics" (Spark Summit 2016), step for step.

/** Writes them with an import of the library. */
export function talkTransforms({ ABS, col, desc, lead, ntile, rowNumber, sum, udf, Window, when }) {
  function RSI(df, period = 14) {
    const smmaCoeff = udf((i) => (period - 1) ** (i - 1) / period ** i);
    const rsiFromRs = udf((n, d) => 100 - (100 * d) / (d + n));
    const rsiWindow = Window.partitionBy('id').orderBy(desc('date'));
    return df
      .withColumn('weight', smmaCoeff(rowNumber().over(rsiWindow)))
      .withColumn('diff', col('value').sub(lead('value', 1).over(rsiWindow)))
      .withColumn('U', when(col('diff').gt(0), col('diff')).otherwise(0))
      .withColumn('D', when(col('diff').lt(0), ABS('diff')).otherwise(0))
      .groupBy('id')
      .agg(rsiFromRs(sum(col('U').mul(col('weight'))), sum(col('D').mul(col('weight')))).as('value'));
  }
  const Decile = (df) => df.withColumn('value', ntile(10).over(Window.orderBy(desc('value'))));
  return { RSI, Decile };
}
