import { z } from 'zod';

/** Stops at the first bad entry. `z.array` describes every one, which a long list turns into gigabytes. */
export function listOf<Entry>(entry: z.ZodType<Entry>): z.ZodType<Entry[]> {
  return z.custom<unknown[]>(Array.isArray, 'expected a list').transform((given, context) => {
    const entries: Entry[] = [];
    for (const each of given) {
      const result = entry.safeParse(each);
      if (!result.success) {
        const { path, message } = result.error.issues[0]!;
        context.issues.push({ code: 'custom', input: each, path: [entries.length, ...path], message });
        return z.NEVER;
      }
      entries.push(result.data);
    }
    return entries;
  });
}
