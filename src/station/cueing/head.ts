// An ONVIF pan-tilt head, in degrees. It is only ever sent to a place, so no crash can leave it turning.
import { Agent as HttpAgent } from 'node:http';
import { Agent as HttpsAgent } from 'node:https';
import onvif, { type Cam } from 'onvif/promises/index.js';
import { type Aim, turnDegrees } from '../../core/angles.js';
import type { Point } from '../../core/box.js';
import { clamp } from '../../core/numbers.js';
import { within } from '../outputs/contact.js';
import type { Endpoint } from '../outputs/endpoint.js';
import type { CueingConfig } from './config.js';

type Axis = CueingConfig['pan'];

interface Profile {
  readonly $: { readonly token: string | number };
  readonly PTZConfiguration?: unknown;
}

export class Head {
  private readonly agent: HttpAgent;
  private readonly camera: Cam;
  private profileToken: string | undefined;

  constructor(
    { host, port, path, username, password, tls }: Endpoint,
    private readonly config: CueingConfig,
    private readonly timeoutSeconds: number,
  ) {
    // An idle connection is dropped before a camera would drop it under a request.
    this.agent = new (tls ? HttpsAgent : HttpAgent)({ keepAlive: true, timeout: 1000 });
    this.camera = new onvif.Cam({
      ...{ hostname: host, port, username, password, agent: this.agent },
      ...(path !== '/' && { path }),
      ...(tls && { useSecure: true, secureOpts: tls }),
    });
  }

  /** The library's own `connect` hides a refused password. */
  async connect(): Promise<void> {
    const { camera, config } = this;
    await this.answer(camera.getSystemDateAndTime());
    await this.answer(camera.getServices().catch(() => camera.getCapabilities()));
    const profiles: Profile[] = await this.answer(camera.getProfiles());
    const tokens = profiles.filter((profile) => profile.PTZConfiguration).map(({ $ }) => String($.token));
    this.profileToken = tokens.find((token) => token === (config.profile ?? token));
    if (this.profileToken !== undefined) return;
    throw new Error(
      tokens.length > 0
        ? `has no profile ${config.profile}, only ${tokens.join(', ')}`
        : 'has no profile that can turn',
    );
  }

  async direction(): Promise<Aim> {
    // The library's types have lost this overload.
    const getStatus: (options: object) => Promise<{ position: Point }> = this.camera.getStatus;
    const { position } = await this.answer(getStatus({ profileToken: this.profileToken }));
    const [x, y] = [Number(position.x), Number(position.y)];
    if (!(Math.abs(x) <= 1.01 && Math.abs(y) <= 1.01)) throw new Error('gives its position outside the range -1 to 1');
    return this.directionAt(x, y);
  }

  /** Gives where it will point, which differs beyond its limits. */
  async turnTo({ azimuthDegrees, elevationDegrees }: Aim): Promise<Aim> {
    const { pan, tilt, zoom } = this.config;
    const [x, y] = [coordinateOf(pan, azimuthDegrees), coordinateOf(tilt, elevationDegrees)];
    const { profileToken } = this;
    await this.answer(this.camera.absoluteMove({ profileToken, x, y, zoom, onlySendPanTilt: zoom === undefined }));
    return this.directionAt(x, y);
  }

  async goHome(): Promise<void> {
    if (this.config.home) await this.turnTo(this.config.home);
    else await this.answer(this.camera.gotoHomePosition({ profileToken: this.profileToken }));
  }

  destroy(): void {
    this.agent.destroy();
  }

  private directionAt(x: number, y: number): Aim {
    const { pan, tilt } = this.config;
    return {
      azimuthDegrees: pan.zeroDegrees + x * pan.degreesPerUnit,
      elevationDegrees: tilt.zeroDegrees + y * tilt.degreesPerUnit,
    };
  }

  private answer<T>(request: Promise<T>): Promise<T> {
    return within(this.timeoutSeconds, request).catch((error: Error) => {
      // The library trips over an answer that lacks what it expects.
      const isForeign = error instanceof TypeError || error.message === 'Wrong ONVIF SOAP response';
      throw isForeign ? new Error('does not answer as an ONVIF camera') : error;
    });
  }
}

function coordinateOf({ zeroDegrees, degreesPerUnit }: Axis, degrees: number): number {
  return Number(clamp(turnDegrees(zeroDegrees, degrees) / degreesPerUnit, -1, 1).toFixed(5));
}
