// What reading pictures and reading sound share: how FFmpeg is given a local file, and what it says of that file.
import { InputError } from '../core/errors.js';
import { Ffmpeg, fileArgument } from './ffmpeg.js';

/** Formats that hold their own content. Playlists, concat scripts and file patterns, which name others, are left out. */
export const CONTAINERS =
  'mov,matroska,avi,mpegts,mpeg,mpegvideo,flv,asf,ogg,mxf,nut,dv,dhav,ivf,yuv4mpegpipe,h264,hevc,m4v,mjpeg,mpjpeg,' +
  'gif,apng,png_pipe,jpeg_pipe,bmp_pipe,pgm_pipe,ppm_pipe,' +
  'wav,w64,flac,mp3,aac,loas,aiff,caf,au,amr,ac3,eac3,dts,wv,ape,tta,tak,shn,voc,nistsphere,ircam,sox,rm,mpc,mpc8,dsf';

/** FFmpeg reports these and may still exit with 0. */
const DAMAGE =
  /partial file|ended prematurely|corrupt|truncat|error while decoding|decoding error|error during demuxing|error submitting packet|EBML number|packet mismatch|filesize and duration do not match/i;
/** Many IP cameras write malformed notes and headers around pictures that are whole. */
const HARMLESS = /SEI type|Truncated VUI|likely oversized/;

const WORDS = {
  video: { kind: 'a video', format: 'video', missing: 'holds no video', unit: 'picture' },
  sound: { kind: 'a recording', format: 'audio', missing: 'has no sound track', unit: 'sample' },
};

/** The file is readable, but holds nothing of the kind that was asked for. */
export class MissingStreamError extends InputError {}

export class MediaInput {
  durationSeconds: number | undefined;
  frameRateHz: number | undefined;
  /** Of the first sound track, if there is one. */
  soundRateHz: number | undefined;
  /** When the file says that it began, if it says so with a time zone. */
  beganUnixSeconds: number | undefined;
  /** FFmpeg's line on the stream that it sends. */
  sentStream = '';
  private fault: InputError | undefined;
  private damaged = false;
  private lengthUnknown = false;
  private readonly words;

  constructor(
    private readonly path: string,
    wanted: keyof typeof WORDS,
  ) {
    this.words = WORDS[wanted];
  }

  /** The facts above are known once `described` resolves. */
  start(
    inputOptions: readonly string[],
    outputOptions: readonly string[],
    onComplaint?: (line: string) => InputError | undefined,
  ): { ffmpeg: Ffmpeg; described: Promise<void> } {
    let done: () => void;
    const described = new Promise<void>((resolve) => {
      done = resolve;
    });
    const input = [...inputOptions, '-threads', '1', '-filter_threads', '1'];
    const output = ['-map_metadata', '-1', '-map_chapters', '-1', ...outputOptions, 'pipe:1'];
    let isOutput = false;
    const ffmpeg = this.launch(input, output, (line) => {
      const bare = line.replaceAll(fileArgument(this.path), '');
      isOutput ||= bare.startsWith('[info] Output #0');
      if (isOutput && /^\[info\] +Stream #0/.test(bare)) {
        this.sentStream = bare;
        done();
      } else if (/^(\[[^\]]+ @ \w+\] )*\[(warning|error|fatal)\]/.test(bare)) {
        this.fault ??= onComplaint?.(bare);
        this.readComplaint(bare);
      } else this.readFacts(bare);
    });
    ffmpeg.child.on('close', () => done());
    return { ffmpeg, described };
  }

  /** Throws unless the file was read whole. `readSeconds` is `undefined` if nothing came of it. */
  checkEnding(failure: string | undefined, readSeconds: number | undefined): void {
    const { kind, unit } = this.words;
    const reason = failure?.replaceAll(`${fileArgument(this.path)}: `, '');
    if (readSeconds === undefined) {
      if (this.damaged) this.blame(`cut off or damaged before its first ${unit}`);
      else this.blame(reason ? `not ${kind} that FFmpeg can read (${reason})` : `holds no ${unit}s`);
    } else if (this.damaged) this.blame(`cut off or damaged; read as far as ${readSeconds.toFixed(1)} s`);
    else if (reason) this.blame(`reading stopped: ${reason}`);
    if (this.fault) throw this.fault;
  }

  protected launch(input: readonly string[], output: readonly string[], onLog: (line: string) => void): Ffmpeg {
    const limits = ['-protocol_whitelist', 'file', '-format_whitelist', CONTAINERS];
    return new Ffmpeg([...limits, ...input, '-i', fileArgument(this.path), ...output], onLog);
  }

  private readFacts(line: string): void {
    const duration = /^\[info\] {3}Duration: (\d+):(\d+):([\d.]+)/.exec(line);
    if (duration) this.durationSeconds = Number(duration[1]) * 3600 + Number(duration[2]) * 60 + Number(duration[3]);
    const began = /^\[info\] +creation_time *: (\d{4}-\d\d-\d\dT[\d:.]+Z)$/.exec(line);
    if (began) this.beganUnixSeconds ??= Date.parse(began[1]!) / 1000 || undefined;
    const frameRate = /^\[info\] +Stream #0.*: Video: .* ([\d.]+) fps/.exec(line);
    if (frameRate) this.frameRateHz ??= Number(frameRate[1]);
    const soundRate = /^\[info\] +Stream #0.*: Audio: .* (\d+) Hz/.exec(line);
    if (soundRate) this.soundRateHz ??= Number(soundRate[1]);
  }

  private readComplaint(line: string): void {
    const { kind, format, missing } = this.words;
    // A WAV file that was written to a pipe states no length, so FFmpeg takes its end for damage.
    this.lengthUnknown ||= line.includes('Ignoring maximum wav data size');
    this.damaged ||= DAMAGE.test(line) && !HARMLESS.test(line) && !this.lengthUnknown;
    if (line.includes('not on whitelist'))
      this.blame(`not a supported ${format} format (playlists are never followed)`);
    else if (line.includes('moov atom not found')) this.blame(`cut off, or not ${kind}: the MP4 index is missing`);
    else if (line.includes('matches no streams')) this.fault ??= new MissingStreamError(`${this.path}: ${missing}`);
  }

  private blame(cause: string): void {
    this.fault ??= new InputError(`${this.path}: ${cause}`);
  }
}
