"""Where a picture could hold text, judged without a network."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from tiltgrid.reading.sighting import Grey

_CONTRAST = 14
_SMALLEST, _LARGEST = 5, 400


@dataclass(frozen=True)
class Ink:
    """`blots` are rows of x, y, width, height; `letter` is the size of a typical one."""

    blots: NDArray[np.int64]
    letter: float

    def turned(self, columns: int) -> "Ink":
        """On the picture turned a quarter to the left."""
        x, y, width, height = self.blots.T
        return Ink(np.stack([y, columns - x - width, height, width], axis=1), self.letter)


def find_ink(image: Grey, fewest_letters: int) -> Ink | None:
    """None for a picture that is blank, or that holds only rules, frames and specks."""
    dark = cv2.adaptiveThreshold(
        image, 1, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, 31, _CONTRAST
    )
    blots, letters = [], []
    # Holes count too: they are the letters of white text on a dark ground.
    for outline in cv2.findContours(dark, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        x, y, width, height = cv2.boundingRect(outline)
        short, long = sorted((width, height))
        if long < _SMALLEST or not 2 <= short <= _LARGEST or long > 40 * short:
            continue
        area = cv2.contourArea(outline)
        if area < 0.88 * (width - 1) * (height - 1):
            blots.append((x, y, width, height))
            if long < 4 * short:
                letters.append(long)
        elif short < 8 and height < 60 and width < 32:  # I, l, 1 or a dash, but no underline
            blots.append((x, y, width, height))
    if len(letters) < fewest_letters:
        return None
    # By size, so that specks and the insides of letters count for little.
    weights = np.minimum(letters, 30) ** 2
    letter = np.quantile(letters, 0.4, weights=weights, method="inverted_cdf")
    return Ink(np.array(blots), float(letter))


def ink_of(crop: Grey) -> NDArray[np.bool_]:
    """The rarer of the crop's two tones."""
    light: NDArray[np.bool_] = cv2.threshold(crop, 0, 1, cv2.THRESH_OTSU)[1] > 0
    return ~light if light.mean() > 0.5 else light
