import { InputError } from '../../core/errors.js';
import { MediaInput } from '../media-input.js';
import { causeOf } from './complaints.js';
import { inputArguments, type MediaOrigin, type MediaWishes, type Wanted } from './input-arguments.js';
import { labelOf } from './origin.js';
import type { Supply } from './pace.js';
import { TetheredFfmpeg } from './tether.js';

/** A recording's last picture or sample is this near its stated length. */
const ENDING_SECONDS = 1.5;
const MOST_COMPLAINT_CHARACTERS = 8000;

/** One run of FFmpeg on a live source. */
export class LiveInput extends MediaInput {
  ffmpeg: TetheredFfmpeg | undefined;
  /** FFmpeg's name for the container, and its line on the video as it comes. */
  container = '';
  takenVideo = '';
  isRotated = false;
  /** The first ones. They may hold a password. */
  complaints = '';

  /** `outputs` holds further options for the first output, and all the arguments of a second. */
  constructor(
    private readonly origin: MediaOrigin,
    private readonly wanted: Wanted,
    private readonly wishes: MediaWishes,
    private readonly outputs: Readonly<Record<'first' | 'second', readonly string[]>>,
  ) {
    super(labelOf(origin), wanted);
  }

  /** It has an end, and comes as fast as it is read. */
  get isRecording(): boolean {
    return (
      this.origin.kind === 'file' || (this.origin.kind === 'http' && (this.durationSeconds ?? 0) > 2 * ENDING_SECONDS)
    );
  }

  get supply(): Supply {
    const { kind } = this.origin;
    if (kind === 'file') return 'recording';
    // A live stream in fragments may state a length too.
    return kind === 'pipe' || kind === 'stdin' || this.isRecording ? 'pipe' : 'stream';
  }

  /** Only a recording can end well. */
  override checkEnding(failure: string | undefined, readSeconds: number | undefined): void {
    const { origin, wanted, complaints } = this;
    if (origin.kind === 'file') super.checkEnding(failure, readSeconds);
    else if (readSeconds === undefined) {
      throw new InputError(`${labelOf(origin)}: ${causeOf(origin, wanted, complaints, failure)}`);
    } else if (!this.isRecording || Math.abs(readSeconds - this.durationSeconds!) > ENDING_SECONDS) {
      throw new InputError(`${labelOf(origin)}: the stream broke off`);
    }
  }

  protected override launch(
    input: readonly string[],
    output: readonly string[],
    onLog: (line: string) => void,
  ): TetheredFfmpeg {
    const { origin, wanted, wishes } = this;
    const { first, second } = this.outputs;
    // The first output's last argument is its name.
    const outputs = [...output.slice(0, -1), ...first, ...output.slice(-1), ...second];
    const { args, script } = inputArguments(origin, wanted, wishes);
    this.ffmpeg = new TetheredFfmpeg([...input, ...args, ...outputs], {
      script,
      readsStandardInput: origin.kind === 'stdin',
      onLog: (line): void => {
        this.read(line);
        onLog(line);
      },
    });
    return this.ffmpeg;
  }

  private read(line: string): void {
    this.container ||= /^\[info\] Input #0, (\w+)/.exec(line)?.[1] ?? '';
    this.takenVideo ||= /^\[info\] +Stream #0.*?: Video: (?!.*attached pic)(.*)/.exec(line)?.[1] ?? '';
    this.isRotated ||= /^\[info\] +display ?matrix: rotation of -?[1-9]/i.test(line);
    if (this.complaints.length < MOST_COMPLAINT_CHARACTERS && !line.includes('[info]')) this.complaints += `${line}\n`;
  }
}
