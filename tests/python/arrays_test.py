"""What goes in and what comes out, on the CPU."""

import gc
import weakref

import isogrid as ig
import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image

NOTHING = ig.Pipeline()
BLUR = ig.gaussian(3) | ig.resize(width=20, height=11)

VIEWS = {
    "rows reversed": lambda a: a[..., ::-1, :, :],
    "columns reversed": lambda a: a[..., ::-1, :],
    "channels reversed": lambda a: a[..., ::-1],
    "all reversed": np.flip,
    "transposed": lambda a: a.swapaxes(-2, -3),
    "turned": lambda a: np.rot90(a, axes=(-3, -2)),
    "turned planes, reversed": lambda a: np.rot90(
        np.moveaxis(np.moveaxis(a, -1, 0).copy(), 0, -1), axes=(-3, -2)
    )[..., ::-1],
    "planes": lambda a: np.moveaxis(np.moveaxis(a, -1, -3).copy(), -3, -1),
    "fortran": np.asfortranarray,
    "every other": lambda a: a[..., ::2, ::3, :],
    "two channels": lambda a: a[..., 1:],
    "one channel": lambda a: a[..., 1:2],
    "a box": lambda a: a[..., 3:20, 5:31, :],
    "one row": lambda a: a[..., 4:5, ::-1, :],
    "broadcast": lambda a: np.broadcast_to(a[..., :1, :, :1], a.shape),
    "other byte order": lambda a: a.astype(">u2"),
    "unaligned": lambda a: np.frombuffer(b"\0" + a.astype("f4").tobytes(), "f4", offset=1).reshape(a.shape),
    "a field": lambda a: np.rec.fromarrays([a.astype("u2"), a], names="wide,narrow")["wide"],
}


@pytest.mark.parametrize("view", VIEWS.values(), ids=VIEWS)
def test_any_strides(view, image, batch):
    for whole in image, batch:
        given = view(whole)
        dense = np.ascontiguousarray(given, given.dtype.newbyteorder("="))
        assert_array_equal(NOTHING(given), dense)
        assert_array_equal(BLUR(given), BLUR(dense))
    assert_array_equal(BLUR([view(image), view(batch[0])]), [BLUR(view(image)), BLUR(view(batch[0]))])


def test_axes_follow_the_input(image, batch):
    assert BLUR(image[..., 0]).shape == (11, 20)
    assert ig.gray()(image).shape == (37, 53, 1)
    assert BLUR(batch[:1], layout="chw").shape == (1, 3, 11, 20)
    assert BLUR([image[..., 0]]).shape == (1, 11, 20)
    assert ig.crop([[1, 2, 5, 4]])(image).shape == (1, 4, 5, 3)
    assert ig.crop([1, 2, 5, 4])(image).shape == (4, 5, 3)
    assert ig.lookup(np.zeros((256, 4), np.uint8))(image[..., 0], layout="chw").shape == (4, 37, 53)
    assert BLUR(batch[:0]).shape == (0, 11, 20, 3)
    assert (ig.crop([]) | BLUR)(image).shape == (0, 11, 20, 3)
    assert ig.gaussian(3)(image[:0]).shape == (0, 53, 3)


def test_layouts(batch):
    planes = batch.transpose(0, 3, 1, 2)
    assert_array_equal(NOTHING(batch, layout="chw"), planes)
    assert_array_equal(NOTHING(planes.copy(), input_layout="chw"), batch)
    assert_array_equal(NOTHING(list(planes), input_layout="chw", layout="chw"), planes)


@pytest.mark.parametrize(
    "dtype",
    ["bool", "uint8", "int8", "uint16", "int16", "uint32", "int32", "int64", "float16", "float32", "float64"],
)
def test_types(dtype, image):
    small = image // 2
    assert_array_equal(NOTHING(small, dtype=dtype), small.astype(dtype), strict=True)
    assert_array_equal(ig.flip_up_down()(small.astype(dtype)), small.astype(dtype)[::-1], strict=True)


def test_conversion_rounds_and_saturates():
    assert NOTHING(np.array([[-3, 0.5, 1.5, 300, np.nan]]), dtype=np.uint8).tolist() == [[0, 0, 2, 255, 0]]


def test_out(batch):
    wide = np.zeros((4, 11, 30, 3), np.float32)
    assert BLUR(batch, out=wide[:, :, 5:25]).base is wide
    assert_array_equal(wide[:, :, 5:25], BLUR(batch))
    assert not wide[:, :, :5].any()
    channels_last = np.zeros((4, 11, 20, 3), np.uint8).transpose(0, 3, 1, 2)
    assert_array_equal(BLUR(batch, layout="chw", out=channels_last), BLUR(batch, layout="chw", dtype="uint8"))
    expected = 255 - batch[..., ::-1]
    assert_array_equal((ig.swap_rb() | ig.map(lambda v: 255 - v))(batch, out=batch), expected)


def test_images_of_several_sizes_give_a_list(image, batch):
    first, second = ig.transpose()([image, batch[0]])
    assert_array_equal(first, image.swapaxes(0, 1))
    assert_array_equal(second, batch[0].swapaxes(0, 1))


@pytest.mark.parametrize("mode", ["RGB", "RGBA", "L", "LA", "1", "I", "F", "CMYK"])
def test_pillow(mode, image):
    picture = Image.fromarray(image).convert(mode)
    assert_array_equal(NOTHING(picture), np.asarray(picture))
    assert_array_equal(BLUR([picture])[0], BLUR(np.asarray(picture) * np.uint8(1)))


def test_a_palette_gives_its_colors(image):
    picture = Image.fromarray(image).quantize(16)
    assert_array_equal(NOTHING(picture), np.asarray(picture.convert("RGB")))


def test_yuv_both_ways(image):
    smooth = ig.gaussian(31)(image, dtype="uint8")
    luma, chroma = NOTHING.to_nv12(smooth, matrix="bt709", range="full")
    assert (luma.shape, chroma.shape) == ((37, 53), (19, 27, 2))
    encoding = {"matrix": "bt709", "range": "full"}
    rgb = NOTHING(ig.Nv12(luma, chroma, **encoding))
    assert np.abs(rgb - smooth).max() < 3
    assert_array_equal(NOTHING(ig.Nv21(luma, chroma[..., ::-1].copy(), **encoding)), rgb)
    assert_array_equal(
        NOTHING([ig.I420(luma, *np.moveaxis(chroma, 2, 0).copy(), **encoding)] * 2), [rgb, rgb]
    )
    pairs = np.stack([luma[:, :52], chroma.repeat(2, 0)[:37, :26].reshape(37, 52)], axis=2)
    assert_array_equal(NOTHING(ig.Yuyv(pairs, **encoding)), rgb[:, :52])
    wide = ig.P010(luma.astype("u2") << 8, chroma.astype("u2") << 8)
    np.testing.assert_allclose(NOTHING(wide), NOTHING(ig.Nv12(luma, chroma)), atol=1e-3)


def test_a_step_keeps_what_it_borrows_and_a_call_keeps_nothing(image):
    other, expected = image[::-1].copy(), np.where(image > 99, image[::-1], 0)
    pipeline = ig.threshold(99) | ig.select(other, 0)
    given = image.copy()
    references = [weakref.ref(other), weakref.ref(given)]
    del other
    gc.collect()
    assert_array_equal(pipeline(given), expected)
    del pipeline, given
    gc.collect()
    assert [each() for each in references] == [None, None]


def test_other_libraries_with_dlpack(image):
    class Foreign:
        def __dlpack__(self, **options):
            return image.__dlpack__(**options)

        def __dlpack_device__(self):
            return image.__dlpack_device__()

    assert_array_equal(BLUR(Foreign()), BLUR(image))


def test_jax(batch):
    jax = pytest.importorskip("jax")
    given = jax.numpy.asarray(batch)
    result = BLUR(given)
    assert isinstance(result, jax.Array)
    assert result.device == given.device
    assert_array_equal(result, BLUR(batch))
    assert NOTHING(given, dtype=jax.numpy.bfloat16).dtype == jax.numpy.bfloat16
    assert int(ig.reduce(jax.numpy.full((300, 300), 65535, "uint16"), "sum")) == 300 * 300 * 65535
    with pytest.raises(TypeError, match="jit"):
        jax.jit(BLUR)(given)
    with pytest.raises(TypeError, match="JAX"):
        BLUR(given, out=result)


def test_pytorch_on_the_cpu(batch):
    torch = pytest.importorskip("torch")
    given = torch.from_numpy(batch)
    assert_array_equal(BLUR([given[0, ..., 0]]), BLUR([batch[0, ..., 0]]))
    assert torch.equal(BLUR(given.permute(0, 3, 1, 2), input_layout="chw"), torch.from_numpy(BLUR(batch)))
    assert_array_equal(BLUR(given.float().requires_grad_()), BLUR(batch.astype("f4")))
    assert torch.equal(NOTHING(given, dtype=torch.bfloat16), given.bfloat16())
    assert_array_equal(ig.multiply(torch.tensor([1.0, 2, 3]))(batch), batch * [1, 2, 3])
    for wrong in given.to_sparse(), given.to("meta"), given.to(torch.complex64):
        with pytest.raises(TypeError):
            BLUR(wrong)
