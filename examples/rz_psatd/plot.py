#!/usr/bin/env python3
"""Draws the frames that rz_psatd wrote: plot.py PULSE.npy PICTURE.png"""

import sys

import matplotlib.pyplot as plt
import numpy as np

# As in pulse.h and main.c, in wavelengths.
RADIUS, BOX, WAIST = 32, 40, 4


def main(source: str, picture: str) -> None:
    frames = np.load(source)
    figure, panels = plt.subplots(
        1, len(frames), figsize=(8, 2.6), sharey=True, layout="constrained"
    )
    for number, (ex, panel) in enumerate(zip(frames, panels, strict=True)):
        start, end = (number - 0.5) * BOX, (number + 0.5) * BOX
        both_sides = np.hstack([ex[:, ::-1], ex]).T
        extent = (start, end, -RADIUS, RADIUS)
        image = panel.imshow(both_sides, extent=extent, cmap="RdBu_r", vmin=-1, vmax=1)
        z = np.linspace(start, end)
        waist = WAIST * np.hypot(1, z / (np.pi * WAIST**2))
        panel.plot(z, waist, "k--", z, -waist, "k--", linewidth=0.8)
        panel.set(xlabel="z / wavelength", ylim=(-16, 16))
    panels[0].set_ylabel("x / wavelength")
    figure.colorbar(image, label="Ex", shrink=0.8)
    figure.savefig(picture, dpi=100)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(sys.argv[1], sys.argv[2])
