"""Flat pictures in the window, one over another."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from panda3d import core
from PIL import Image

from game.view.cameras import Size

_AS_IT_IS = core.TextureStage("card")  # quicker without a GPU than the default, which multiplies by white
_AS_IT_IS.set_mode(core.TextureStage.M_replace)


class Sprite(NamedTuple):
    image: Image.Image
    """RGBA."""
    left: int
    top: int
    stretched_to: Size | None = None


class Card:
    """A rectangle that shows images of one size."""

    def __init__(self, size: Size, window: core.GraphicsWindow, *, see_through: bool) -> None:
        self.size = size
        any_size = window.get_gsg().get_supports_tex_non_pow2()
        width, height = size if any_size else map(core.Texture.up_to_power_2, size)
        self._texture = core.Texture("card")
        self._texture.setup_2d_texture(width, height, core.Texture.T_unsigned_byte, core.Texture.F_rgba)
        self._texture.set_wrap_u(core.SamplerState.WM_clamp)
        self._texture.set_wrap_v(core.SamplerState.WM_clamp)
        maker = core.CardMaker("card")
        maker.set_frame(0, 1, -1, 0)
        maker.set_uv_range((0, size[1] / height), (size[0] / width, 0))
        self._path = core.NodePath(maker.generate())
        self._path.set_texture(_AS_IT_IS, self._texture)
        self._path.set_transparency(core.TransparencyAttrib.M_alpha if see_through else core.TransparencyAttrib.M_none)

    def load(self, pixels: NDArray[np.uint8]) -> None:
        """Rows of blue, green, red and alpha, from the top."""
        memory: Any = self._texture.modify_ram_image()  # a buffer, which its stub does not say
        rows = np.frombuffer(memory, np.uint8).reshape(self._texture.get_y_size(), -1, 4)
        rows[: self.size[1], : self.size[0]] = pixels

    def put(self, layer: "Layer", left: int, top: int, size: Size) -> None:
        sampling: Any = core.SamplerState.FT_nearest if size == self.size else core.SamplerState.FT_linear
        self._texture.set_minfilter(sampling)
        self._texture.set_magfilter(sampling)
        self._path.copy_to(layer.cards).set_pos_hpr_scale((left, 0, -top), (0, 0, 0), (size[0], 1, size[1]))


class Layer:
    """Measured in pixels from the top left. Of two layers, that of the higher `order` is in front."""

    def __init__(self, window: core.GraphicsWindow, order: int) -> None:
        self._window, self._lens, root = window, core.OrthographicLens(), core.NodePath("layer")
        self._lens.set_near_far(-1, 1)
        region = window.make_display_region()
        region.set_sort(order)
        region.set_camera(root.attach_new_node(core.Camera("camera", self._lens)))
        self.cards = root.attach_new_node("cards")
        self.cards.set_depth_test(False)
        self.cards.set_depth_write(False)
        self.cards.set_bin("unsorted", 0)
        self._loaded: dict[int, tuple[Image.Image, Card]] = {}

    def clear(self, size: Size) -> None:
        self._lens.set_film_size(*size)
        self._lens.set_film_offset(size[0] / 2, -size[1] / 2)
        self.cards.node().remove_all_children()

    def show(self, sprites: Sequence[Sprite], size: Size) -> None:
        """An image that was also in the last frame is not loaded again, so none may be drawn on after it is shown."""
        self.clear(size)
        earlier, self._loaded = self._loaded, {}
        for image, left, top, stretched_to in sprites:
            if not (known := self._loaded.get(id(image)) or earlier.get(id(image))):
                known = image, Card(image.size, self._window, see_through=True)
                known[1].load(np.asarray(image)[..., [2, 1, 0, 3]])
            self._loaded[id(image)] = known
            known[1].put(self, left, top, stretched_to or image.size)
