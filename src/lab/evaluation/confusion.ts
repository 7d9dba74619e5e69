/** `matrix[truth][answer]` counts the cases. */
export type ConfusionMatrix<Truth extends string = string, Answer extends string = string> = Record<
  Truth,
  Record<Answer, number>
>;

export function emptyConfusion<Truth extends string, Answer extends string>(
  truths: readonly Truth[],
  answers: readonly Answer[],
): ConfusionMatrix<Truth, Answer> {
  const rows = truths.map((truth) => [truth, Object.fromEntries(answers.map((answer) => [answer, 0]))]);
  return Object.fromEntries(rows);
}
