"""Fit a lore's weights to games, by temporal differences (Sutton's TD(λ)) and Adam (Kingma and Ba).

Whatever is summed has first been rounded to a grid on which sums are exact. So their order does
not matter, and any processor, with any number of threads, comes to the same weights.
"""

import math
from collections.abc import Collection, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from etchdsl.bots.learning.lore import HEAVIEST, ONE, UNITS, Lore

Floats = NDArray[np.float64]

_LEGS = 8  # a target looks about this part of a game ahead, before it trusts a forecast
_DISCOUNT = 0.998  # so that a sure win is not put off for ever
_DECAY = 100.0  # pulls the weights to where they started. The more positions there are, the weaker it is
_FEW_POSITIONS = 10_000  # with fewer, it pulls hardly any harder
_LOYALTY, _MOST_KNOWN = 0.02, 15_000  # it is stronger while the games behind the start outnumber those at hand
_DETAIL = 4.0  # how many times slower
_BATCH, _FEWEST_STEPS = 256, 30
_SETTLING = 8  # a lore averages about this part of the fittings so far, as self-play swings from one to the next
_HARDLY_EVER = 0.02
_FLOOR = 0.25  # added to a feature's variance, or a rare one would get wild weights
_FLUSH = np.array([-np.inf] + [0.0] * (UNITS - 1))  # the least that each unit passes on


def _on_grid(numbers: Floats, steps: int = ONE) -> Floats:
    return np.rint(numbers * steps) / steps


def scrambled(count: int, seed: int) -> NDArray[np.uint64]:
    """numpy promises the same stream only of its bare generators."""
    return np.random.PCG64(seed).random_raw(count)


def _noise(count: int, seed: int) -> Floats:
    return scrambled(count, seed) / 2.0**63 - 1


class Network:
    """Row 0 of `weights` holds the outputs, row 1 the biases, and the others a feature each."""

    def __init__(self, columns: Mapping[str, int], lore: Lore, details: Collection[str]) -> None:
        """Several names may share a column. The `details` are slower to get a weight."""
        self.columns, self.fits, self._is_blank = columns, 0, not lore.weights
        self.varying = 0  # how many features did, in the latest fitting
        self.features = max(columns.values()) + 1
        self.weights = np.zeros((self.features + 2, UNITS))
        self.weights[:2] = np.array([lore.outputs, lore.biases]) / ONE
        for name in sorted(columns.keys() & lore.weights):
            self.weights[columns[name] + 2] = np.array(lore.weights[name]) / ONE
        self._settled = self.weights.copy()
        self._known = self.weights.copy()  # a few new games must not wipe out what many have taught
        self._games_known = min(lore.games, _MOST_KNOWN) if lore.weights else 0
        self._doubts = np.ones(len(self.weights) - 2)
        self._doubts[[columns[name] for name in details]] = _DETAIL
        self._pace, self._spread = np.zeros_like(self.weights), np.zeros_like(self.weights)
        self._fading = np.ones((len(self.weights), 1))  # how much of the spread's first 0 is left

    def told(self, lore: Lore) -> Lore:
        outputs, biases, *rows = map(tuple, np.rint(self._settled * ONE).clip(-HEAVIEST, HEAVIEST).astype(int).tolist())
        weights = {name: rows[column] for name, column in self.columns.items() if any(rows[column])}
        return lore.model_copy(update={"outputs": outputs, "biases": biases, "weights": weights})

    def fit(
        self, games: Sequence[NDArray[np.int16]], results: Floats, samples: int, rate: float, heeded: NDArray[np.bool_]
    ) -> None:
        """Each game is its positions. Nothing is learnt of a feature that is the same in them all, or not `heeded`."""
        positions, lengths = np.concatenate(games), np.array([len(game) for game in games])
        steps = max(_FEWEST_STEPS, samples // _BATCH)
        self.fits += 1
        varying = np.flatnonzero(heeded & (positions.min(axis=0) != positions.max(axis=0)))
        self.varying = len(varying)
        fixed = positions[0].astype(float)
        fixed[varying] = 0
        inputs, rows = positions.take(varying, axis=1), np.concatenate([[0, 1], varying + 2])
        some = inputs[:: len(inputs) // 4000 + 1].astype(np.int64)
        mean = _on_grid(some.sum(axis=0) / len(some), 16)
        scale = np.sqrt(np.maximum((some * some).sum(axis=0) / len(some) - mean * mean, 0) + _FLOOR)
        scale = (scale * self._doubts[varying])[:, None]

        # The steps are taken as if each feature had a mean of 0 and a spread of 1.
        weights, offset = self.weights[rows], fixed @ _on_grid(self.weights[2:])
        weights[1] += offset + mean @ _on_grid(weights[2:])
        weights[2:] *= scale
        loyalty = _LOYALTY * max(0, self._games_known - 2 * len(games)) / len(games)
        pull = _DECAY / (len(inputs) + _FEW_POSITIONS) + loyalty
        anchor = self._known[varying + 2] * scale
        if self._is_blank:
            noise = _noise(weights.size, 0).reshape(weights.shape)
            weights[2:, 1:] = noise[2:, 1:] * 0.5 / math.sqrt(len(weights))
            weights[0] = [0.3, *(0.2 * (-1) ** unit for unit in range(1, UNITS))]
            self._is_blank = False

        def forward(batch: Floats) -> tuple[Floats, Floats]:
            plain = _on_grid(weights[2:] / scale)
            units = np.maximum(batch @ plain + (_on_grid(weights[1]) - mean @ plain), _FLUSH)
            units = _on_grid(units, 4096)
            return units, units @ _on_grid(weights[0])

        # A unit that is never above 0 can no longer learn, so it starts again.
        for unit in np.flatnonzero((forward(some.astype(float))[0] > _FLUSH).mean(axis=0) < _HARDLY_EVER).tolist():
            weights[:, unit] = _noise(len(weights), self.fits * UNITS + unit) / math.sqrt(len(weights))
            weights[0, unit] = 0
        totals = np.concatenate([forward(inputs[at : at + 512].astype(float))[1] for at in range(0, len(inputs), 512)])
        targets = _targets(totals / (1 + np.abs(totals)), lengths, results)
        pace, spread, fading = self._pace[rows], self._spread[rows], self._fading[rows]
        slope, average = np.empty_like(weights), weights.copy()
        picks = (scrambled(steps * _BATCH, self.fits) % np.uint64(len(inputs))).astype(np.int64).reshape(steps, _BATCH)
        for step, picked in enumerate(picks):
            batch = inputs[picked].astype(float)
            units, totals = forward(batch)
            errors = _on_grid(totals / (1 + np.abs(totals)) - targets[picked])
            blame = _on_grid(errors[:, None] * weights[0] * (units > _FLUSH))
            slope[0], slope[1] = errors @ units, blame.sum(axis=0)
            slope[2:] = (batch.T @ blame - mean[:, None] * slope[1]) / scale
            slope /= _BATCH
            slope[2:] += pull * (weights[2:] - anchor)
            pace += 0.1 * (slope - pace)
            spread += 0.01 * (slope * slope - spread)
            fading *= 0.99
            weights -= rate * pace / (np.sqrt(spread / (1 - fading)) + 1e-6)
            average += (weights - average) * 2 / (step + 2)  # the search would seize on the jitter of the last steps
        self._pace[rows], self._spread[rows], self._fading[rows] = pace, spread, fading
        average[2:] = _on_grid(average[2:] / scale)
        average[1] -= offset + mean @ average[2:]
        self.weights[rows] = average
        self._settled += (self.weights - self._settled) * min(1, _SETTLING / self.fits)


def _targets(forecasts: Floats, lengths: NDArray[np.int64], results: Floats) -> Floats:
    """Worked out backwards through all the games at once."""
    ends, targets = np.cumsum(lengths) - 1, np.empty_like(forecasts)
    targets[ends] = results
    onward = max(0.5, 1 - _LEGS * len(lengths) / len(forecasts))  # this is λ
    for back in range(1, lengths.max()):
        at = ends[lengths > back] - back
        targets[at] = _DISCOUNT * (onward * targets[at + 1] + (1 - onward) * forecasts[at + 1])
    return targets
