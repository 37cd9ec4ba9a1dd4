import io
from contextlib import closing
from fractions import Fraction

import numpy as np
import PIL.Image
import pytest

from tests.core.pictures import counting_video, grey_of
from tests.core.sounds import wav
from tweenery.errors import ReadError
from tweenery.formats.pictures import read_image
from tweenery.scene.material import Image
from tweenery.video.footage import Footage, check_footage


def shown(content, *times):
    check_footage(source := Image("", content))
    with closing(Footage(source)) as footage:
        assert footage.number_at(0) is None
        footage.decode()
        return [PIL.Image.open(io.BytesIO(footage.picture(footage.number_at(time)))) for time in times]


@pytest.mark.parametrize(("container", "codec"), [("mp4", "libx264"), ("webm", "libvpx"), ("avi", "libx264")])
def test_any_frame_is_found_in_any_order_and_the_ends_hold(container, codec):
    rate, numbers = Fraction(30000, 1001), [*np.random.default_rng(0).permutation(30).tolist(), -50, 99]
    pictures = shown(counting_video(container, codec, rate=rate), *(float(n / rate) for n in numbers))
    assert [np.mean(each) for each in pictures] == pytest.approx(grey_of(np.clip(numbers, 0, 29)), abs=3)


def test_what_a_phone_held_upright_took_stands_upright():
    exif, file = PIL.Image.Exif(), io.BytesIO()
    exif[0x0112] = 6
    PIL.Image.new("RGB", (64, 36)).save(file, "JPEG", exif=exif)
    assert shown(file.getvalue(), 5)[0].size == shown(counting_video(rotation=-90), 0)[0].size == (36, 64)


def test_each_frame_of_a_gif_lasts_its_own_time():
    first, *rest = (PIL.Image.new("RGB", (8, 8), (grey,) * 3) for grey in (0, 100, 200))
    first.save(file := io.BytesIO(), "GIF", save_all=True, append_images=rest, duration=[100, 500, 100])
    assert [np.mean(each) for each in shown(file.getvalue(), 0.09, 0.1, 0.59, 0.6)] == [0, 100, 100, 200]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: b"", "the file is empty"),
        (lambda: b"#EXTM3U\nother.ts\n", "it is .* neither a picture nor a video"),
        (lambda: wav(np.zeros((10, 2))), "it is .* neither a picture nor a video"),
        (lambda: counting_video()[:1200], "it is damaged, cut off"),
        (lambda: counting_video("matroska", "mpeg4")[:-1200], r"it is cut off after \d\.\d\d s"),
    ],
)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(tmp_path, content, cause):
    (path := tmp_path / "walk.mp4").write_bytes(content())
    with pytest.raises(ReadError, match=rf"walk\.mp4: {cause}"):
        read_image(path, check_footage)
