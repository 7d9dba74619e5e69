// Why a stream or device gave nothing, in plain words.
import { unescape as unescaped } from 'node:querystring';
import type { MediaOrigin, Wanted } from './input-arguments.js';
import { redact } from './redact.js';

type Causes = readonly (readonly [RegExp, string])[];

/** FFmpeg's wording, or Node's code. */
const NETWORK: Causes = [
  [
    /Connection refused|ECONNREFUSED|number -10061/,
    'refused the connection; check the port, and that the server is on',
  ],
  [/Failed to resolve|ENOTFOUND|EAI_AGAIN/, 'no such host; check the name'],
  [/No route to host|is unreachable|E(HOST|NET)UNREACH/, 'cannot be reached; check the address and the cable'],
  [/timed out|ETIMEDOUT/, 'does not answer'],
  [/(failed:|error|returned) 401\b/, 'wrong or missing user name or password'],
  [/(failed:|error|returned) 403\b/, 'this user may not read the stream'],
  [/(failed:|error|returned) (400|404)\b/, 'no such path, or nothing is being sent to it; check the end of the URL'],
  [/failed: 461\b/, 'does not offer RTSP over TCP'],
  [/(failed:|error|returned) (453|503)\b/, 'is busy, or has too many viewers'],
  [/not on whitelist/, 'sends a playlist, or points to something that is not a stream; neither is ever followed'],
  [/\[tls @/, 'the encrypted connection failed; check the scheme and the port'],
];

const DEVICE: Causes = [
  [/Unknown input format/, 'this build of FFmpeg cannot read local devices'],
  [/resource busy|already in use/i, 'another program is using it'],
  [
    /Permission denied|not authorized/i,
    'no permission; join the video or audio group, or allow it in the privacy settings',
  ],
  [/No such (file|device)|Unknown PCM|not find .*device|device not found|Invalid device index/i, 'no such device'],
  [
    /not supported|not set .* options|cannot set|Cannot find a proper format/i,
    'does not offer this mode; see deviceOptions',
  ],
];

export function networkCause(text: string): string | undefined {
  return firstOf(NETWORK, text);
}

/** `complaints` are FFmpeg's warnings and errors, and `failure` is its first error. */
export function causeOf(origin: MediaOrigin, wanted: Wanted, complaints: string, failure: string | undefined): string {
  const content: Causes = [
    [/matches no streams|not contain any stream|PLAY failed: (455|501)/, `the stream has no ${wanted}`],
    [/Decoder .* not found|no decoder found/, 'this build of FFmpeg cannot decode it'],
    [/Invalid data found/, `does not send ${wanted} that FFmpeg can read; check the URL`],
  ];
  const cause = firstOf([...(origin.kind === 'device' ? DEVICE : NETWORK), ...content], complaints);
  return cause ?? (failure ? `FFmpeg says: ${withoutSecrets(failure, origin)}` : `ended before any ${wanted} came`);
}

function firstOf(causes: Causes, text: string): string | undefined {
  return causes.find(([pattern]) => pattern.test(text))?.[1];
}

/** A server's own words may quote a password outside any URL, and a path can be a secret too. */
function withoutSecrets(text: string, origin: MediaOrigin): string {
  if (!('url' in origin)) return text;
  const { pathname, search } = new URL(origin.url);
  const password = /^\w+:\/\/[^:]*:(.*)@/.exec(origin.url)?.[1] ?? '';
  const secrets = [origin.url, password, unescaped(password), pathname.replace(/^\/$/, ''), search];
  return redact(
    secrets
      .filter(Boolean)
      .reduce((rest, secret) => rest.replaceAll(secret, '***'), text.replace(`${origin.url}: `, '')),
  ).slice(0, 200);
}
