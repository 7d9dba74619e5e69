// What was scored, in COCO's formats, so that other tools can score it again.
import { areaOf, type Box } from '../../core/box.js';
import { CAMERA_CLASSES, type CameraClass } from '../../core/evidence.js';
import type { ScoredRecording } from './score.js';

/** Only labelled frames become images. Nothing is rounded, as that would move overlaps and ties. */
export function toCoco(recordings: readonly ScoredRecording[]): { labels: object; detections: object[] } {
  const images: object[] = [];
  const annotations: object[] = [];
  const detections: object[] = [];
  const placed = (image: number, name: CameraClass, { x, y, width, height }: Box): object => ({
    image_id: image,
    category_id: CAMERA_CLASSES.indexOf(name) + 1,
    bbox: [x, y, width, height],
  });
  for (const recording of recordings) {
    const imageOfFrame = new Map<number, number>();
    for (const [frame, labels] of [...recording.labels].sort(([a], [b]) => a - b)) {
      const image = images.push({ id: images.length + 1, file_name: recording.name, frame_id: frame });
      imageOfFrame.set(frame, image);
      const annotate = (name: CameraClass, box: Box, iscrowd: number): number =>
        annotations.push({ id: annotations.length + 1, ...placed(image, name, box), area: areaOf(box), iscrowd });
      for (const label of labels) annotate(label.class, label.box, 0);
      // COCO's crowd regions belong to one class; ours hold for all.
      for (const box of recording.ignored?.get(frame) ?? []) for (const name of CAMERA_CLASSES) annotate(name, box, 1);
    }
    for (const { frame, class: name, box, score, track } of recording.detections) {
      const image = imageOfFrame.get(frame);
      if (image !== undefined) detections.push({ ...placed(image, name, box), score, track_id: track });
    }
  }
  const categories = CAMERA_CLASSES.map((name, place) => ({ id: place + 1, name }));
  return { labels: { info: {}, images, annotations, categories }, detections };
}
