// A camera's ONVIF services on loopback: as much of Device, Media and PTZ as it takes to point it.
import { createHash, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { XMLParser } from 'fast-xml-parser';
import { turnDegrees } from '../../../core/angles.js';
import type { Mount } from './mount.js';

export interface Axis {
  readonly zeroDegrees: number;
  readonly degreesPerUnit: number;
}

export interface OnvifTraits {
  readonly username: string;
  readonly password: string;
  /** In the SOAP header, or by HTTP. */
  readonly authentication: 'token' | 'digest';
  readonly pan: Axis;
  readonly tilt: Axis;
  readonly hasHome: boolean;
}

type Token = { Username: string; Password: { '#text': string }; Nonce: { '#text': string }; Created: string };
type Request = { ProfileToken?: string; Position?: { PanTilt?: { x: string; y: string } } };

const PATHS = { device: '/onvif/device_service', media: '/onvif/media', ptz: '/onvif/ptz' };
const NAMESPACES = {
  device: 'http://www.onvif.org/ver10/device/wsdl',
  media: 'http://www.onvif.org/ver10/media/wsdl',
  ptz: 'http://www.onvif.org/ver20/ptz/wsdl',
};
/** Like many a camera's, its clock is wrong, and it refuses a token made by another. */
const CLOCK_OFFSET_MS = -3 * 3600_000;
const TOKEN_LIFE_MS = 60_000;
const PROFILE = 'turning';
const parser = new XMLParser({
  removeNSPrefix: true,
  ignoreAttributes: false,
  attributeNamePrefix: '',
  parseTagValue: false,
});

export class OnvifServer {
  /** The names of the requests that it has carried out. */
  readonly operations: string[] = [];
  private port = 0;
  private readonly nonce = randomUUID();
  private readonly server: Server = createServer((request, response) => {
    this.serve(request, response).catch(() => response.destroy());
  });

  constructor(
    private readonly mount: Mount,
    private readonly traits: OnvifTraits,
  ) {}

  get url(): string {
    return `http://127.0.0.1:${this.port}`;
  }

  /** After `stop`, it comes back on the same port. */
  async start(): Promise<void> {
    await once(this.server.listen(this.port, '127.0.0.1'), 'listening');
    this.port = (this.server.address() as AddressInfo).port;
  }

  async stop(): Promise<void> {
    const closed = once(this.server.close(), 'close');
    this.server.closeAllConnections();
    await closed;
  }

  private async serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { Header, Body } = parser.parse(await text(request)).Envelope;
    const [operation, details] = Object.entries(Body).find(([key]) => /^[A-Z]/.test(key)) as [string, Request];
    const reply = (status: number, body: string): void => {
      response.writeHead(status, { 'content-type': 'application/soap+xml; charset=utf-8' });
      response.end(
        `<s:Envelope xmlns:s="http://www.w3.org/2003/05/soap-envelope" xmlns:tt="http://www.onvif.org/ver10/schema" xmlns:ter="http://www.onvif.org/ver10/error"><s:Body>${body}</s:Body></s:Envelope>`,
      );
    };
    if (operation !== 'GetSystemDateAndTime') {
      if (this.traits.authentication === 'digest' && !this.hasDigest(request)) {
        response.setHeader('www-authenticate', `Digest realm="camera", qop="auth", nonce="${this.nonce}"`);
        return reply(401, fault('NotAuthorized', 'Sender not authorized'));
      }
      if (this.traits.authentication === 'token' && !this.isToken(Header?.Security?.UsernameToken))
        return reply(400, fault('NotAuthorized', 'Sender not authorized'));
    }
    const service = (['device', 'media', 'ptz'] as const).find((name) => PATHS[name] === request.url);
    const result = service && this.carryOut(`${service}.${operation}`, details);
    if (!service || result === undefined) return reply(400, fault('InvalidArgVal', `Cannot ${operation}`));
    this.operations.push(operation);
    reply(200, `<${operation}Response xmlns="${NAMESPACES[service]}">${result}</${operation}Response>`);
  }

  private carryOut(operation: string, { ProfileToken, Position }: Request): string | undefined {
    const { mount } = this;
    const { pan, tilt, hasHome } = this.traits;
    if (operation.startsWith('ptz.') && ProfileToken !== PROFILE) return undefined;
    switch (operation) {
      case 'device.GetSystemDateAndTime': {
        const [year, month, day, hour, minute, second] = new Date(Date.now() + CLOCK_OFFSET_MS)
          .toISOString()
          .split(/\D/)
          .map(Number);
        return `<SystemDateAndTime><tt:UTCDateTime><tt:Time><tt:Hour>${hour}</tt:Hour><tt:Minute>${minute}</tt:Minute><tt:Second>${second}</tt:Second></tt:Time><tt:Date><tt:Year>${year}</tt:Year><tt:Month>${month}</tt:Month><tt:Day>${day}</tt:Day></tt:Date></tt:UTCDateTime></SystemDateAndTime>`;
      }
      case 'device.GetServices':
        return (['device', 'media', 'ptz'] as const)
          .map(
            (name) =>
              `<Service><Namespace>${NAMESPACES[name]}</Namespace><XAddr>${this.url}${PATHS[name]}</XAddr></Service>`,
          )
          .join('');
      case 'media.GetProfiles':
        return `<Profiles token="fixed"><tt:Name>Overview</tt:Name></Profiles><Profiles token="${PROFILE}"><tt:Name>Main</tt:Name><tt:PTZConfiguration token="head"><tt:Name>Head</tt:Name></tt:PTZConfiguration></Profiles>`;
      case 'ptz.GetStatus': {
        const { azimuthDegrees, elevationDegrees } = mount.heading;
        const x = turnDegrees(pan.zeroDegrees, azimuthDegrees) / pan.degreesPerUnit;
        const y = (elevationDegrees - tilt.zeroDegrees) / tilt.degreesPerUnit;
        return `<PTZStatus><tt:Position><tt:PanTilt x="${x.toFixed(4)}" y="${y.toFixed(4)}"/></tt:Position></PTZStatus>`;
      }
      case 'ptz.AbsoluteMove': {
        const [x, y] = [Number(Position?.PanTilt?.x), Number(Position?.PanTilt?.y)];
        if (!(Math.abs(x) <= 1 && Math.abs(y) <= 1)) return undefined;
        mount.moveTo({
          azimuthDegrees: pan.zeroDegrees + x * pan.degreesPerUnit,
          elevationDegrees: tilt.zeroDegrees + y * tilt.degreesPerUnit,
        });
        return '';
      }
      case 'ptz.GotoHomePosition':
        if (!hasHome) return undefined;
        mount.moveTo(mount.home);
        return '';
      default:
        return undefined;
    }
  }

  /** WS-Security's UsernameToken: the SHA-1 of nonce, time and password. */
  private isToken(token: Token | undefined): boolean {
    if (token?.Username !== this.traits.username) return false;
    const digest = createHash('sha1')
      .update(token.Nonce['#text'], 'base64')
      .update(token.Created + this.traits.password);
    const ageMs = Date.now() + CLOCK_OFFSET_MS - Date.parse(token.Created);
    return Math.abs(ageMs) < TOKEN_LIFE_MS && digest.digest('base64') === token.Password['#text'];
  }

  private hasDigest({ headers, url }: IncomingMessage): boolean {
    const pairs = [...(headers.authorization ?? '').matchAll(/(\w+)="?([^",]*)/g)];
    const { nc, cnonce, response } = Object.fromEntries(pairs.map(([, name, value]) => [name, value]));
    const md5 = (...parts: string[]): string => createHash('md5').update(parts.join(':')).digest('hex');
    const { username, password } = this.traits;
    return response === md5(md5(username, 'camera', password), this.nonce, nc, cnonce, 'auth', md5('POST', url!));
  }
}

function fault(code: string, reason: string): string {
  return `<s:Fault><s:Code><s:Value>s:Sender</s:Value><s:Subcode><s:Value>ter:${code}</s:Value></s:Subcode></s:Code><s:Reason><s:Text xml:lang="en">${reason}</s:Text></s:Reason></s:Fault>`;
}
