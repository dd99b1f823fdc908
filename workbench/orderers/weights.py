"""Learned weights: a versioned `.npz` of plain arrays, which loads without pickle."""

import hashlib
import io
import zipfile
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from workbench import documents
from workbench.errors import InputError
from workbench.files import write_whole

FORMAT = 1
MAX_UNITS = 256
MAX_BYTES = 64 * 2**20


@dataclass(frozen=True, eq=False)
class Weights:
    arrays: dict[str, NDArray[Any]]
    inputs: tuple[str, ...] = ()  # the terms that a network reads

    @property
    def hidden_units(self) -> int:
        return min(np.size(self.arrays.get("hidden_bias", [0])), MAX_UNITS)

    @cached_property
    def digest(self) -> str:
        parts = [np.asarray(self.arrays[name], np.float32).tobytes() for name in sorted(self.arrays)]
        return hashlib.sha256(b"".join([repr(self.inputs).encode(), *parts])).hexdigest()[:16]

    def save(self, path: Path) -> None:
        buffer = io.BytesIO()
        members: dict[str, Any] = {"format": FORMAT, "inputs": np.array(self.inputs, str), **self.arrays}
        np.savez_compressed(buffer, **members)
        write_whole(path, buffer.getvalue())

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            with zipfile.ZipFile(path) as archive:
                if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                    raise ValueError(f"it unpacks to more than {MAX_BYTES // 2**20} MB")
            with np.load(path, allow_pickle=False) as file:
                arrays = dict(file)
            version = arrays.pop("format").item()
            inputs = tuple(map(str, arrays.pop("inputs")))
            if not all(array.dtype.kind == "f" and np.isfinite(array).all() for array in arrays.values()):
                raise ValueError("it holds values that are not finite numbers")
        except Exception as error:  # a damaged archive fails in many ways
            raise InputError(f"{path}: not a weights file: {getattr(error, 'strerror', None) or error}") from None
        documents.check_format({"format": version}, str(path), FORMAT)
        return cls(arrays, inputs)
