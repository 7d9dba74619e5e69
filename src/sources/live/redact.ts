/** A password may itself hold an @ or a slash, so everything up to the URL's last @ goes. */
const USER_INFO = /([a-z][\w+.-]{0,20}:\/\/)\S*@/gi;
const QUERY = /([a-z][\w+.-]{0,20}:\/\/[^\s?]*)\?\S+?(?=[:,.;'")]*(?:\s|$))/gi;
/** Some cameras take their password in the path. */
const NAMED_SECRET = /((?:password|passwd|pwd|pass|token|secret)=)[^\s&/]+/gi;

/** Strips user names, passwords and queries from every URL in the text. */
export function redact(text: string): string {
  return text.replace(USER_INFO, '$1').replace(QUERY, '$1').replace(NAMED_SECRET, '$1***');
}
