/** A fault that the user can mend. Its message is one line that names the file or option and the cause. */
export class InputError extends Error {
  override readonly name = 'InputError';

  constructor(message: string, options?: ErrorOptions) {
    // It quotes users' files, whose control characters would break the line or be obeyed by a terminal.
    super(message.replace(/\p{Cc}/gu, '?'), options);
  }
}
