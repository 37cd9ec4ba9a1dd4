"""Panoramas and videos for tests."""

import io

import av
import numpy as np

from tweenery.scene.material import Image


def radiance_file(light, signature=b"#?RADIANCE", order=b"-Y %d +X %d"):
    """Uncompressed, as its specification lays it out: three mantissas and one exponent for each pixel."""
    light = np.asarray(light, float)
    _, exponents = np.frexp(light.max(-1, keepdims=True))
    texels = np.concatenate([light / 2.0**exponents * 256, exponents + 128], -1).astype(np.uint8)
    header = signature + b"\n# A remark\nFORMAT=32-bit_rle_rgbe\n\n" + order % light.shape[:2] + b"\n"
    return header + texels.tobytes()


def encoded(light, codec, **options):
    encoder = av.CodecContext.create(codec, "w")
    encoder.height, encoder.width, _ = light.shape
    encoder.pix_fmt, encoder.options = "gbrpf32le", options
    return bytes(encoder.encode(av.VideoFrame.from_ndarray(np.float32(light), "gbrpf32le"))[0])


def panorama(light):
    return Image("sky.exr", encoded(np.asarray(light), "exr"))


def grey_of(number):
    return 20 + 7 * number


def counting_video(container="mp4", codec="libx264", count=30, rate=12, rotation=0, **options):
    """Each frame is one grey, which tells its number. Only the first is a key frame."""
    file = io.BytesIO()
    with av.open(file, "w", container, container_options=options) as video:
        stream = video.add_stream(codec, rate, width=64, height=36)
        if rotation:
            stream.set_display_rotation(rotation)
        for number in range(count):
            frame = av.VideoFrame.from_ndarray(np.full((36, 64, 3), grey_of(number), np.uint8))
            video.mux(stream.encode(frame))
        video.mux(stream.encode())
    return file.getvalue()
