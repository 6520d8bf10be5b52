"""DINOv2 (Oquab et al., 2023), a vision transformer that describes what each small square of a picture shows.

It is twelve layers of matrix products, so numpy runs it and no inference library is needed.
"""

from dataclasses import dataclass

import cv2
import numpy as np
from safetensors.numpy import load_file

from jigsawstudio.geometry.arrays import Singles
from jigsawstudio.model.asset import Asset
from jigsawstudio.model.progress import Progress
from jigsawstudio.pictures.loading import load_image, on_paper
from jigsawstudio.pictures.network.weights import fetch_weights

Weights = dict[str, Singles]

_SOURCE_PIXELS = 1024
_SQUARES = 900
"""About so many squares cover the picture. The time grows faster than their number."""
_MOST_SQUARES_ACROSS = 90
_SQUARE_PIXELS, _TRAINED_SQUARES_ACROSS = 14, 37
_LAYERS, _HEADS = 12, 6
_MEAN, _DEVIATION = np.array([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]], np.float32)
"""Of red, green and blue in the pictures that it was trained on."""


@dataclass(frozen=True, eq=False)
class Description:
    """Of a grid of squares that covers the whole picture."""

    features: Singles
    """Shape (rows, columns, 384), of unit length. Squares that show the same kind of thing point the same way."""
    attention: Singles
    """Shape (rows, columns): how much the network looks at each square to tell what the picture is of."""


def describe_picture(asset: Asset, progress: Progress) -> Description:
    """Fetches the model if it is not on this machine, and raises `ModelMissing` if that fails."""
    known = asset.derive(_make_store)
    if not known:
        known.append(_run_network(asset, load_file(fetch_weights(progress)), progress))
    return known[0]


def _make_store(_asset: Asset) -> list[Description]:
    """A place on the asset for the result. `Asset.derive` cannot run the network itself, as it reports no progress."""
    return []


def _run_network(asset: Asset, weights: Weights, progress: Progress) -> Description:
    image = on_paper(load_image(asset, _SOURCE_PIXELS))
    sides = np.array(image.size) * np.sqrt(_SQUARES / (image.width * image.height))
    columns, rows = sides.round().clip(2, _MOST_SQUARES_ACROSS).astype(int).tolist()
    pixels = np.asarray(image.resize((columns * _SQUARE_PIXELS, rows * _SQUARE_PIXELS)), np.float32)
    tokens = _embed(((pixels / 255 - _MEAN) / _DEVIATION).astype(np.float32), rows, columns, weights)
    for layer in range(_LAYERS):
        progress("Studying the picture", layer / _LAYERS)
        tokens, attention = _run_layer(tokens, weights, f"encoder.layer.{layer}")
    features = _normalise_layer(tokens, weights, "layernorm")[1:]
    features /= np.linalg.norm(features, axis=1, keepdims=True)
    return Description(features.reshape(rows, columns, -1), attention[1:].reshape(rows, columns))


def _embed(pixels: Singles, rows: int, columns: int, weights: Weights) -> Singles:
    """The class token, which stands for the whole picture, and then a token for each square."""
    grid = pixels.reshape(rows, _SQUARE_PIXELS, columns, _SQUARE_PIXELS, 3)
    squares = grid.transpose(0, 2, 4, 1, 3).reshape(rows * columns, -1)
    tokens = _project(squares, weights, "embeddings.patch_embeddings.projection")
    positions = weights["embeddings.position_embeddings"][0]
    trained = positions[1:].reshape(_TRAINED_SQUARES_ACROSS, _TRAINED_SQUARES_ACROSS, -1)
    tokens += cv2.resize(trained, (columns, rows), interpolation=cv2.INTER_CUBIC).reshape(tokens.shape)
    return np.concatenate([weights["embeddings.cls_token"][0] + positions[:1], tokens])


def _run_layer(tokens: Singles, weights: Weights, layer: str) -> tuple[Singles, Singles]:
    """The new tokens, and the attention that the class token paid to each."""
    normal = _normalise_layer(tokens, weights, f"{layer}.norm1")
    queries, keys, values = (
        _project(normal, weights, f"{layer}.attention.attention.{part}").reshape(len(tokens), _HEADS, -1).swapaxes(0, 1)
        for part in ("query", "key", "value")
    )
    attention = (queries * queries.shape[-1] ** -0.5) @ keys.swapaxes(1, 2)
    attention = np.exp(attention - attention.max(axis=-1, keepdims=True), out=attention)
    attention /= attention.sum(axis=-1, keepdims=True)
    mixed = (attention @ values).swapaxes(0, 1).reshape(tokens.shape)
    change = _project(mixed, weights, f"{layer}.attention.output.dense")
    tokens = tokens + weights[f"{layer}.layer_scale1.lambda1"] * change

    hidden = _project(_normalise_layer(tokens, weights, f"{layer}.norm2"), weights, f"{layer}.mlp.fc1")
    change = _project(_apply_gelu(hidden), weights, f"{layer}.mlp.fc2")
    return tokens + weights[f"{layer}.layer_scale2.lambda1"] * change, attention[:, 0].mean(axis=0)


def _project(tokens: Singles, weights: Weights, name: str) -> Singles:
    matrix = weights[f"{name}.weight"]
    return tokens @ matrix.reshape(len(matrix), -1).T + weights[f"{name}.bias"]


def _normalise_layer(tokens: Singles, weights: Weights, name: str) -> Singles:
    standard = (tokens - tokens.mean(axis=1, keepdims=True)) / np.sqrt(tokens.var(axis=1, keepdims=True) + 1e-6)
    return standard * weights[f"{name}.weight"] + weights[f"{name}.bias"]


def _apply_gelu(values: Singles) -> Singles:
    """The usual approximation by tanh."""
    return 0.5 * values * (1 + np.tanh(0.7978846 * values * (1 + 0.044715 * values * values)))
