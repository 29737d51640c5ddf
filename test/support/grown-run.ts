import { itemsOf } from '../../lib/engine/items.ts';

/** Grows a classify run of one chunk to many, by copying. Each row's confidence is `confidenceOf(its number)`. */
export async function growRun(store, runId, chunks, confidenceOf) {
  const items = itemsOf(store, runId);
  const [rows, results] = [await items.rows('main', 0).need(), await items.results('main', 0).need()];
  for (let chunk = 0; chunk < chunks; chunk++) {
    const numberOf = (i) => chunk * rows.length + i;
    await items.rows('main', chunk).put(
      rows.map(({ values }, i) => {
        const text = `${values.text} #${numberOf(i)}`;
        return { values: { ...values, text }, inputs: { text } };
      }),
    );
    await items
      .results('main', chunk)
      .put(results.map((row, i) => ({ ...row, confidence: confidenceOf(numberOf(i)) })));
  }
  await items
    .job('main')
    .update((job) => ({ ...job, data: { ...job.data, rows: chunks * rows.length, chunks } }));
}
