"""What a finished run of scene.lua wrote."""

import json
from pathlib import Path
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


class Run:
    def __init__(self, folder: Path, messages: str) -> None:
        self.folder = folder
        self.messages = messages
        self.manifest = json.loads((folder / "scene.json").read_text())
        self.cell_size: float = self.manifest["cell_size"]

    def field(self, name: str, frame: int) -> NDArray[np.float32]:
        values: NDArray[np.float32] = np.load(self.folder / f"scene.{name}.{frame:04d}.npy")
        assert np.isfinite(values).all(), f"{name} is not finite in frame {frame}"
        return values

    def series(self, key: str) -> Array:
        """One figure of the manifest, for every frame in it."""
        values = np.array([entry[key] for entry in self.manifest["frames"]], dtype=np.float64)
        assert np.isfinite(values).all(), f"{key} is not finite"
        return values

    def centres(self) -> list[Array]:
        """X, Y and Z of the cells, each of the fields' shape."""
        corner, cells = self.manifest["origin"], self.manifest["cells"]
        lines = [corner[axis] + (np.arange(cells[axis]) + 0.5) * self.cell_size for axis in (2, 1, 0)]
        return list(np.broadcast_arrays(*np.ix_(*lines)))[::-1]

    def total(self, name: str, frame: int) -> float:
        """A field's integral over the domain."""
        return float(self.field(name, frame).sum(dtype=np.float64)) * self.cell_size**3

    def centre_of(self, name: str, frame: int) -> Array:
        weights = self.field(name, frame).astype(np.float64)
        return np.array([np.average(place, weights=weights) for place in self.centres()])


class Simulate(Protocol):
    """Runs a scene's text, with options of `billow run`. The format is npy unless they name another."""

    def __call__(self, text: str, /, *args: object) -> Run: ...
