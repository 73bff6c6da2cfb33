"""The cells of a text file, stored as codes into its distinct words.

A word is then parsed once, in Arrow, however long or wide the table is. Equal words share a code,
except for long fractions: they seldom repeat, and a hash table of them would double the memory used.
"""

from array import array
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from datascape.io._limits import check_shape
from datascape.io.numbers import BATCH, BLANKS, matching

EMPTY = 0
# Put before a word whose quotes matter. No text file holds this character.
QUOTED = "\0"
_LONG_FRACTION = r"^-?\d*[.,]\d{4,}$"


@dataclass(frozen=True)
class Cells:
    """Trimmed `words`, their `codes` by row and column, and each row's line and count of cells."""

    words: pa.Array
    codes: np.ndarray
    lines: np.ndarray
    widths: np.ndarray

    def word(self, code: int) -> str:
        return str(self.words[int(code)].as_py()).removeprefix(QUOTED)

    def spell(self, codes: np.ndarray) -> list[str]:
        return [word.removeprefix(QUOTED) for word in self.words.take(codes).to_pylist()]

    def rows(self, picked: np.ndarray | slice) -> "Cells":
        return replace(self, codes=self.codes[picked], lines=self.lines[picked], widths=self.widths[picked])

    def among(self, words: Collection[str]) -> np.ndarray:
        """For each word, whether it is one of `words`."""
        return np.asarray(pc.is_in(self.words, pa.array(list(words), self.words.type)))


def collect(rows: Iterable[tuple[int, list[str]]]) -> Cells:
    """Store (line, cells) pairs, padding short rows with empty cells."""
    lines, widths = array("q"), array("q")
    shared, fractions, is_fraction = [], [], []
    batch, widest = [""], 0

    def store() -> None:
        check_shape(len(widths), widest)
        words = pc.utf8_trim(pa.array(batch, pa.large_string()), BLANKS)
        is_fraction.append(matching(words, _LONG_FRACTION))
        shared.append(words.filter(~is_fraction[-1]))
        fractions.append(words.filter(is_fraction[-1]))
        batch.clear()

    for line, row in rows:
        lines.append(line)
        widths.append(len(row))
        widest = max(widest, len(row))
        batch += row
        if len(batch) >= BATCH:
            store()
    store()
    encoded = pa.chunked_array(shared).dictionary_encode()
    distinct, apart = encoded.chunks[-1].dictionary, np.concatenate(is_fraction)
    shared.clear()
    flat = np.cumsum(apart, dtype=np.int32) + (len(distinct) - 1)
    flat[~apart] = np.concatenate([chunk.indices.to_numpy() for chunk in encoded.chunks])
    codes = np.full((len(widths), widest), EMPTY, np.int32)
    codes[np.arange(widest) < np.array(widths)[:, None]] = flat[1:]
    words = pa.concat_arrays([distinct, *fractions])
    fractions.clear()
    pa.default_memory_pool().release_unused()
    return Cells(words, codes, np.array(lines), np.array(widths))
