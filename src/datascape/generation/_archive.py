"""What a run passes on its way, kept where nothing else stands."""

import numpy as np
from pymoo.core.population import Population

from datascape.generation._problem import UNUSABLE, values_of, violations_of
from datascape.generation.goals import comparable

CELLS_PER_UNIT = 10


class CellArchive:
    """The first usable set to enter each cell of a grid over the run's measures. pymoo calls `add`."""

    def __init__(self, measures: tuple[str, ...]) -> None:
        self._measures = measures
        self._cells: dict[bytes, np.ndarray] = {}

    def add(self, pop: Population) -> "CellArchive":
        usable = pop[violations_of(pop) < UNUSABLE]
        if len(usable):
            cells = (comparable(values_of(usable), self._measures) * CELLS_PER_UNIT).astype(np.int64)
            for cell, individual in zip(cells, usable, strict=True):
                self._cells.setdefault(cell.tobytes(), individual.X)
        return self

    def genomes(self) -> list[np.ndarray]:
        """Latest first: the cells that took longest to reach are the rarest."""
        return list(reversed(self._cells.values()))
