"""Follows a wavering tone through a noisy spectrogram. A jump cost keeps the ridge from chasing noise."""

import numpy as np

import bestpath

RATE, WINDOW, HOP = 8000, 256, 128

time = np.arange(4 * RATE) / RATE
pitch = 1800 + 900 * np.sin(2 * np.pi * 0.4 * time)
sound = np.sin(2 * np.pi * np.cumsum(pitch) / RATE) + 3 * np.random.default_rng(0).normal(size=time.size)

frames = np.lib.stride_tricks.sliding_window_view(sound, WINDOW)[::HOP]
spectrogram = np.abs(np.fft.rfft(frames * np.hanning(WINDOW))).T
truth = pitch[WINDOW // 2 :: HOP][: len(frames)]

ridge = bestpath.solve(spectrogram, "max", "ridge", reach=8, jump_cost=6, jump_power=2)
ridge.draw("ridge.png")

for name, bins in [("loudest bin", spectrogram.argmax(axis=0)), ("ridge", ridge.path[:, 0])]:
    print(f"mean error of the {name}, in Hz: {np.abs(bins * RATE / WINDOW - truth).mean():.0f}")
