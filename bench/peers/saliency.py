"""The default recipe's saliency stage in OpenCV. Lapwing also finds each peak's polarity and merges the levels."""

import cv2
import numpy
import stage

SMALLEST_SIDE = 12
INNER_AREA, RING_AREA = 9, 72
EPSILON = 2
STILL_SCENE_LEVELS, MOST_MOTION_BOOST = 4, 2

cv2.setNumThreads(1)
width, height, most = map(int, stage.args)
video = numpy.fromfile(stage.input_path, numpy.uint8).reshape(-1, height, width)


def pyramid(frame: numpy.ndarray) -> list[numpy.ndarray]:
    levels = [frame.astype(numpy.float32)]
    while min(levels[-1].shape) >= 2 * SMALLEST_SIDE:
        levels.append(cv2.resize(levels[-1], None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))
    return levels


def window_sums(picture: numpy.ndarray, side: int) -> numpy.ndarray:
    return cv2.boxFilter(picture, -1, (side, side), normalize=False, borderType=cv2.BORDER_REPLICATE)


def ring_mean(outer: numpy.ndarray, inner: numpy.ndarray) -> numpy.ndarray:
    return cv2.addWeighted(outer, 1 / RING_AREA, inner, -1 / RING_AREA, 0)


def contrast(picture: numpy.ndarray) -> numpy.ndarray:
    squares, inner = picture * picture, window_sums(picture, 3)
    mean = ring_mean(window_sums(picture, 9), inner)
    variance = ring_mean(window_sums(squares, 9), window_sums(squares, 3)) - mean * mean
    deviation = cv2.sqrt(cv2.threshold(variance, 0, 0, cv2.THRESH_TOZERO)[1])
    return cv2.absdiff(inner * (1 / INNER_AREA), mean) / (deviation + EPSILON)


def peaks(saliency: numpy.ndarray, count: int) -> numpy.ndarray:
    mean, deviation = cv2.meanStdDev(saliency)
    places = numpy.flatnonzero((saliency >= cv2.dilate(saliency, None)) & (saliency > (mean + 2 * deviation).item()))
    values = saliency.ravel()[places]
    return values[numpy.argsort(-values)[:count]]


def search() -> list[float]:
    """The saliency of each frame's strongest peak."""
    strongest, earlier, scene_change = [], None, {}
    for frame in video:
        levels, found = pyramid(frame), []
        for level, picture in enumerate(levels):
            saliency = contrast(picture)
            if earlier:
                change, usual = cv2.absdiff(picture, earlier[level]), scene_change.get(level, 0.0)
                scene_change[level] = usual + 0.3 * (cv2.norm(change) / change.size**0.5 - usual)
                change *= 1 / (STILL_SCENE_LEVELS + 2 * usual)
                saliency += saliency * cv2.threshold(change, MOST_MOTION_BOOST, 0, cv2.THRESH_TRUNC)[1]
            found.append(peaks(saliency, max(2, most >> level)))
        strongest.append(numpy.concatenate(found).max())
        earlier = levels
    return strongest


stage.save(search())
stage.print_time(search)
