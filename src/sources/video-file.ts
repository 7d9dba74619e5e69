import { InputError } from '../core/errors.js';
import { ByteReader, EndOfStream } from './byte-reader.js';
import { Ffmpeg, fileArgument } from './ffmpeg.js';
import { NutReader } from './nut.js';
import { MAX_PIXELS, type Picture, type PictureSource, tooManyPixels } from './picture.js';
import { PIXEL_FORMATS, RawFrame } from './raw-frame.js';

/** Formats that hold their own pictures. Playlists, concat scripts and file patterns, which name others, are left out. */
const CONTAINERS =
  'mov,matroska,avi,mpegts,mpeg,mpegvideo,flv,asf,ogg,mxf,nut,dv,dhav,ivf,yuv4mpegpipe,h264,hevc,m4v,mjpeg,mpjpeg,' +
  'gif,apng,png_pipe,jpeg_pipe,bmp_pipe,pgm_pipe,ppm_pipe,wav,flac,mp3,aac';

const TICKS_PER_SECOND = 90_000;

/** Each of these hands an ordinary picture on untouched. */
const FILTERS = [
  "scale=w='round(iw*max(sar,1))':h='round(ih/min(sar,1))':interl=-1",
  `format=${PIXEL_FORMATS}`,
  'yadif=deint=interlaced',
  // With rising timestamps FFmpeg drops no picture. The option that asks for that has no one name in all versions.
  `settb=1/${TICKS_PER_SECOND}`,
  "setpts='if(gt(N,0)*not(gt(PTS,PREV_OUTPTS)),PREV_OUTPTS+1,PTS)'",
].join(',');

/** FFmpeg reports these and may still exit with 0. */
const DAMAGE =
  /partial file|ended prematurely|corrupt|truncat|error while decoding|decoding error|error during demuxing|error submitting packet/i;

/** The pictures of a file that FFmpeg reads, from one process and with no probe before it. */
export class VideoFile implements PictureSource {
  readonly pictures = this.decode();
  durationSeconds: number | undefined;
  frameRateHz: number | undefined;
  private fault: InputError | undefined;
  private damaged = false;

  constructor(
    private readonly path: string,
    private readonly signal?: AbortSignal,
  ) {}

  private async *decode(): AsyncGenerator<Picture, void> {
    this.signal?.throwIfAborted();
    const { ffmpeg, inputDescribed } = this.start();
    const abort = (): Promise<void> => ffmpeg.stop();
    this.signal?.addEventListener('abort', abort);
    let last: Picture | undefined;
    try {
      const nut = new NutReader(new ByteReader(ffmpeg.child.stdout[Symbol.asyncIterator]()));
      const stream = await nut.readHeader();
      if (stream.width * stream.height > MAX_PIXELS) throw tooManyPixels(this.path);
      await inputDescribed;
      const raw = new RawFrame(stream);
      for (let startSeconds: number | undefined; ; ) {
        const seconds = await nut.readFrame(raw.bytes);
        startSeconds ??= seconds;
        last = raw.toPicture(seconds - startSeconds);
        yield last;
      }
    } catch (error) {
      this.signal?.throwIfAborted();
      if (!(error instanceof EndOfStream)) throw error;
      this.checkEnding(await ffmpeg.failure(), last);
    } finally {
      this.signal?.removeEventListener('abort', abort);
      await ffmpeg.stop();
    }
  }

  private start(): { ffmpeg: Ffmpeg; inputDescribed: Promise<void> } {
    let described: () => void;
    const inputDescribed = new Promise<void>((done) => {
      described = done;
    });
    const args = [
      ['-protocol_whitelist', 'file', '-format_whitelist', CONTAINERS, '-max_pixels', `${MAX_PIXELS}`],
      ['-threads', '1', '-filter_threads', '1', '-i', fileArgument(this.path)],
      ['-map', '0:V:0', '-map_metadata', '-1', '-map_chapters', '-1', '-vf', FILTERS],
      ['-c:v', 'rawvideo', '-threads', '1', '-enc_time_base', `1/${TICKS_PER_SECOND}`],
      ['-f', 'nut', '-write_index', '0', '-avioflags', 'direct', 'pipe:1'],
    ];
    const ffmpeg = new Ffmpeg(args.flat(), (line) => (line.includes('Output #0') ? described() : this.readLog(line)));
    ffmpeg.child.on('close', () => described());
    return { ffmpeg, inputDescribed };
  }

  private readLog(line: string): void {
    const duration = /^\[info\] {3}Duration: (\d+):(\d+):([\d.]+)/.exec(line);
    if (duration) this.durationSeconds = Number(duration[1]) * 3600 + Number(duration[2]) * 60 + Number(duration[3]);
    const rate = /^\[info\] +Stream #0.*: Video: .* ([\d.]+) fps/.exec(line);
    if (rate) this.frameRateHz ??= Number(rate[1]);
    const bare = line.replaceAll(fileArgument(this.path), '');
    if (/^(\[[^\]]+ @ \w+\] )*\[(warning|error|fatal)\]/.test(bare)) this.readComplaint(bare);
  }

  private readComplaint(line: string): void {
    this.damaged ||= DAMAGE.test(line);
    if (line.includes('exceeds specified max pixel count')) this.fault ??= tooManyPixels(this.path);
    else if (line.includes('not on whitelist'))
      this.blame('not a supported video format (playlists are never followed)');
    else if (line.includes('moov atom not found')) this.blame('cut off, or not a video: the MP4 index is missing');
    else if (line.includes('matches no streams')) this.blame('holds no video');
  }

  private blame(cause: string): void {
    this.fault ??= new InputError(`${this.path}: ${cause}`);
  }

  private checkEnding(failure: string | undefined, last: Picture | undefined): void {
    const reason = failure?.replaceAll(`${fileArgument(this.path)}: `, '');
    if (last && this.damaged) this.blame(`cut off or damaged; read as far as ${last.timeSeconds.toFixed(1)} s`);
    else if (this.damaged) this.blame('cut off or damaged before its first picture');
    else if (reason) this.blame(last ? `reading stopped: ${reason}` : `not a video that FFmpeg can read (${reason})`);
    else if (!last) this.blame('holds no pictures');
    if (this.fault) throw this.fault;
  }
}
