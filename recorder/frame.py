"""A picture's pixels, which Pillow draws on and the encoder reads without a copy."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image


class Frame:
    """Made once and drawn over many times: fresh memory for every frame would cost as much as the drawing."""

    def __init__(self, size: tuple[int, int]) -> None:
        self.pixels = np.zeros((size[1], size[0], 4), np.uint8)
        """Red, green, blue, and a byte that means nothing."""
        self.image = Image.frombuffer("RGBX", size, self.pixels, "raw", "RGBX", 0, 1)
        self.image.readonly = 0  # else Pillow would draw on a copy

    def rgb(self) -> NDArray[np.uint8]:
        return self.pixels[..., :3].copy()
