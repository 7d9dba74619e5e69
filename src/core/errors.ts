/** A fault that the user can mend. Its message is one line that names the file or option and the cause. */
export class InputError extends Error {
  override readonly name = 'InputError';
}
