/** The split that the first telling name stands for: `valid`, `instances_val2017` and `Validation` are all `val`. */
export function splitNamedBy(...names: readonly string[]): string | undefined {
  for (const name of names) {
    const word = /(?<![a-z])(train|val|test)(ing|id|idation)?(?![a-z])/i.exec(name)?.[1];
    if (word) return word.toLowerCase();
  }
  return undefined;
}
