const PLACEHOLDER = /\$?\$\{(?:([A-Za-z_]\w*)\})?/g;
const BEFORE_CREDENTIALS_END = /^[a-z][\w+.-]*:\/\/[^/@]*$/i;

/**
 * Fills each `${NAME}` in one value from the environment; `$${` stands for `${` itself.
 * A user name or password inside a URL is percent-encoded, so that any character is safe there.
 */
export function withSecrets(text: string, environment: NodeJS.ProcessEnv, refuse: (cause: string) => never): string {
  return text.replace(PLACEHOLDER, (written: string, name: string | undefined, offset: number) => {
    if (written.startsWith('$$')) return written.slice(1);
    if (name === undefined) return refuse(`write \${NAME} for a variable, or $\${ for the characters themselves`);
    const value =
      (Object.hasOwn(environment, name) && environment[name]) || refuse(`${name} is not set in the environment`);
    const isInCredentials = BEFORE_CREDENTIALS_END.test(text.slice(0, offset)) && /^[^/]*@/.test(text.slice(offset));
    return isInCredentials ? encodeURIComponent(value) : value;
  });
}
