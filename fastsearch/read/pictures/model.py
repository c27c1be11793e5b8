"""Tells letters by a small network over the directions of their edges.

`datasets/make_letters.py` trains it, on glyphs that `patches.patch_of` has cut out.
"""

import os
from collections.abc import Sequence
from functools import cache
from string import ascii_letters

import numpy as np

from ...model.arrays import F32

# The classes are these letters, and last one for everything else.
LETTERS = ascii_letters
PATH = os.path.join(os.path.dirname(__file__), os.pardir, os.pardir, "data", "letters.npz")
SIDE = 32  # of a patch, in pixels
_DIRECTIONS = 8
_EDGE_POOLS, _INK_POOLS = 8, 12  # along a side


def chances_of(patches: F32) -> F32:
    """For each patch, the chance of each class."""
    return softmax(activations(features_of(patches), _weights())[-1])


def features_of(patches: F32) -> F32:
    down, across = np.gradient(patches, axis=(1, 2))
    strength = np.hypot(down, across)
    turn = np.arctan2(down, across) * np.float32(_DIRECTIONS / (2 * np.pi))
    features = [_pooled(patches, _INK_POOLS)]
    for direction in range(_DIRECTIONS):
        off = np.abs((turn - direction + _DIRECTIONS // 2) % _DIRECTIONS - _DIRECTIONS // 2)
        features.append(_pooled(strength * np.maximum(1 - off, 0), _EDGE_POOLS))
    return np.sqrt(np.concatenate(features, axis=1))


def activations(features: F32, weights: Sequence[F32]) -> list[F32]:
    """Of every layer, the features first. The weights alternate with the biases."""
    layers = [features]
    for matrix, bias in zip(weights[::2], weights[1::2], strict=True):
        sums = layers[-1] @ matrix + bias
        layers.append(sums if bias is weights[-1] else np.maximum(sums, 0))
    return layers


def softmax(scores: F32) -> F32:
    powers = np.exp(scores - scores.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)


def _pooled(patches: F32, pools: int) -> F32:
    pitch = SIDE / (pools + 1)
    centres = pitch * np.arange(1, pools + 1) - 0.5
    nearness = np.maximum(1 - np.abs(np.arange(SIDE) - centres[:, None]) / pitch, 0)
    shares: F32 = (nearness / pitch).astype(np.float32)
    return (shares @ patches @ shares.T).reshape(len(patches), -1)


@cache
def _weights() -> list[F32]:
    with np.load(PATH) as stored:
        return [stored[name].astype(np.float32) for name in stored.files]
