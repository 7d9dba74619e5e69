import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { MediaRecord, TrackRecord } from '../../src/station/http/wire.js';
import { Failure } from '../parts/failure.js';
import { Icon } from '../parts/icon.js';
import { Picture, type Size } from '../parts/picture.js';
import { clockTime } from '../parts/times.js';
import { ReplayTracks } from './replay-tracks.js';

interface Props {
  readonly clip: MediaRecord;
  readonly paths: readonly TrackRecord[];
  readonly alertedSeconds: number;
}

export function Player({ clip, paths, alertedSeconds }: Props): VNode {
  const video = useRef<HTMLVideoElement>(null);
  const [shownSeconds, setShownSeconds] = useState(0);
  const [fileSize, setFileSize] = useState<Size>({ width: 4, height: 3 });
  const [hasTracks, setHasTracks] = useState(true);
  const [error, setError] = useState<string>();
  const size = clip.picture ?? fileSize;

  // `currentTime` runs ahead of the frame on the screen, and a small box would miss its target.
  useLayoutEffect(() => {
    const element = video.current!;
    let request = element.requestVideoFrameCallback(function follow(_, { mediaTime }) {
      setShownSeconds(mediaTime);
      request = element.requestVideoFrameCallback(follow);
    });
    return (): void => element.cancelVideoFrameCallback(request);
  }, []);

  function showAlert(): void {
    video.current!.pause();
    video.current!.currentTime = Math.max(0, alertedSeconds - clip.start);
  }

  return (
    <>
      <Picture size={size}>
        <video
          ref={video}
          src={clip.url}
          aria-label={`Clip from ${clip.source}`}
          controls
          autoplay={!matchMedia('(prefers-reduced-motion: reduce)').matches}
          muted
          playsInline
          onLoadedMetadata={({ currentTarget: { videoWidth, videoHeight } }): void =>
            setFileSize({ width: videoWidth, height: videoHeight })
          }
          onError={(): void => setError('The clip cannot be played. It may have been deleted to make room.')}
        />
        {hasTracks && <ReplayTracks paths={paths} timeSeconds={clip.start + shownSeconds} size={size} />}
      </Picture>
      <Failure error={error} />
      <div class="row player-tools">
        <strong>{clockTime(clip.start + shownSeconds)}</strong>
        <button type="button" onClick={showAlert}>
          Go to the alert
        </button>
        <button type="button" aria-pressed={hasTracks} onClick={(): void => setHasTracks(!hasTracks)}>
          Tracks
        </button>
        <a class="button icon-button" href={clip.url} download aria-label="Download the clip" title="Download the clip">
          <Icon name="download" />
        </a>
      </div>
    </>
  );
}
