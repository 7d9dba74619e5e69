// Reads a site file into plain values of the types that the schema expects, and remembers the line of each.
import { createReadStream } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { type Document, isAlias, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit } from 'yaml';
import { InputError } from '../../core/errors.js';
import { inspect, isSoundFile, isVideoFile } from '../../sources/files.js';
import { namesFile } from '../../sources/live/address.js';
import { yamlTextOf } from '../../sources/text.js';
import { nameOf } from './complaint.js';
import { choicesAt, type KeyPath, typesAt } from './outline.js';
import { siteSchema } from './schema.js';
import { withSecrets } from './secrets.js';

const MOST_KIBIBYTES = 128;
const PATH_KEYS = /^(data|models\.\d+|.+File)$/;
const NUMBER = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;
const QUOTE_IT = 'put a value that starts with a symbol, or holds ": " or " #", in single quotes';
/** The library's own words for these would quote the file, or do not say what to do. */
const SYNTAX_ADVICE: Readonly<Record<string, string>> = {
  BAD_DQ_ESCAPE: 'a backslash has a meaning inside double quotes; put a Windows path in single quotes',
  BAD_SCALAR_START: QUOTE_IT,
  TAG_RESOLVE_FAILED: QUOTE_IT,
  UNEXPECTED_TOKEN: `this is not valid YAML; check the indentation, and ${QUOTE_IT}`,
  BLOCK_AS_IMPLICIT_KEY: `check the indentation of this line and the next, and ${QUOTE_IT}`,
  BAD_DIRECTIVE: 'a line cannot start with %',
  MULTILINE_IMPLICIT_KEY: 'write "key: value", with a space after the colon',
  TAB_AS_INDENT: 'indent with spaces, not tabs',
  DUPLICATE_KEY: 'this key is given twice',
  MULTIPLE_DOCS: 'a site file holds one YAML document',
  RESOURCE_EXHAUSTION: 'this is nested too deeply',
};

export class SiteFile {
  /** Not yet checked. Secrets are filled in, and paths are absolute. */
  readonly values: Record<string, unknown>;
  private readonly lines = new LineCounter();
  private readonly document: Document;

  static async read(path: string, environment: NodeJS.ProcessEnv): Promise<SiteFile> {
    if ((await inspect(path)) === 'folder') throw new InputError(`${path}: this is a folder, not a site file`);
    const bytes = await buffer(createReadStream(path, { end: MOST_KIBIBYTES * 1024 }));
    if (bytes.length > MOST_KIBIBYTES * 1024 || isVideoFile(path) || isSoundFile(path)) {
      throw new InputError(
        `${path}: a site file is YAML of up to ${MOST_KIBIBYTES} KiB; a recording needs its sensor's flag`,
      );
    }
    return new SiteFile(path, yamlTextOf(bytes, path), environment);
  }

  private constructor(
    private readonly path: string,
    text: string,
    private readonly environment: NodeJS.ProcessEnv,
  ) {
    // Every value is read as text and typed by the schema, so a password of 0123 or a camera named no stays as written.
    const options = { schema: 'failsafe', merge: true, prettyErrors: false, logLevel: 'error' } as const;
    this.document = parseDocument(text, { ...options, stringKeys: true, lineCounter: this.lines });
    const values = this.typed(this.contents(), []);
    if (typeof values !== 'object' || Array.isArray(values)) {
      throw new InputError(`${path}: a site file holds keys and values, such as "sources:"`);
    }
    this.values = { data: resolve(dirname(path), siteSchema.shape.data.parse(undefined)), ...values };
  }

  /** The file, the key, and the line of as much of the key's path as is written. */
  placeOf(path: KeyPath): string {
    let node: unknown = this.document.contents;
    let offset = 0;
    for (const key of path) {
      if (isAlias(node)) node = node.resolve(this.document);
      const pair = isMap(node) ? node.items.find((item) => isScalar(item.key) && item.key.value === key) : undefined;
      node = isSeq(node) ? node.items[Number(key)] : pair?.value;
      const marker = pair?.key ?? node;
      if (isNode(marker)) offset = marker.range![0];
    }
    return `${this.lineAt(offset)}: ${nameOf(path)}`;
  }

  private lineAt(offset: number): string {
    return `${this.path}:${this.lines.linePos(offset).line}`;
  }

  private contents(): unknown {
    const { document } = this;
    const [fault] = [...document.errors, ...document.warnings];
    if (fault) throw new InputError(`${this.lineAt(fault.pos[0])}: ${SYNTAX_ADVICE[fault.code] ?? fault.message}`);
    const anchors = new Set<string | undefined>();
    visit(document, {
      Node: (_, node) => {
        if (!isAlias(node)) anchors.add(node.anchor);
        else if (!anchors.has(node.source)) throw new InputError(`${this.lineAt(node.range![0])}: ${QUOTE_IT}`);
      },
    });
    try {
      return document.toJS({ maxAliasCount: 500 });
    } catch (error) {
      throw new InputError(`${this.path}: ${(error as Error).message}`);
    }
  }

  private typed(value: unknown, path: KeyPath): unknown {
    const types = typesAt(path);
    if (types.length === 0) return value;
    if (value === null || /^(~|null|)$/.test(typeof value === 'string' ? value : '.')) return undefined;
    if (typeof value === 'string') return this.scalar(value, types, path);
    if (Array.isArray(value)) return value.map((each, place) => this.typed(each, [...path, place]));
    const entries = Object.entries(value as object).map(([key, each]) => [key, this.typed(each, [...path, key])]);
    return Object.fromEntries(entries.filter(([, each]) => each !== undefined));
  }

  private scalar(written: string, types: readonly string[], path: KeyPath): unknown {
    const refuse = (cause: string): never => {
      throw new InputError(`${this.placeOf(path)}: ${cause}`);
    };
    if (/^[“‘„].*[”’“]$/.test(written)) refuse('these are curly quotes; use straight ones');
    const text = withSecrets(written, this.environment, refuse);
    if (types.includes('boolean') && /^(true|yes|on|false|no|off)$/i.test(text)) return /^(true|yes|on)$/i.test(text);
    if ((types.includes('number') || types.includes('integer')) && NUMBER.test(text)) return Number(text);
    if (choicesAt(path).includes(text.toLowerCase())) return text.toLowerCase();
    const key = path.join('.');
    const isPath = PATH_KEYS.test(key) || (/^sources\.\d+\.input$/.test(key) && namesFile(text));
    // A site file written on Windows may be run anywhere, and Windows takes either slash.
    return isPath ? resolve(dirname(this.path), text.startsWith('\\\\') ? text : text.replaceAll('\\', '/')) : text;
  }
}
