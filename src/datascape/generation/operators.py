"""How a search starts, crosses and mutates genomes, each for a whole brood at once."""

from dataclasses import dataclass

import numpy as np

from datascape.generation.mutation_kernels import MOVES, Limits, mutate
from datascape.generation.space import SearchSpace

NO_MOVE = -1


@dataclass(frozen=True)
class Textbook:
    """Random halves, uniform crossover and bit flips."""

    space: SearchSpace
    rng: np.random.Generator
    crossover_rate: float = 0.9

    def start(self, count: int) -> np.ndarray:
        return self.rng.random((count, len(self.space.seed))) < 0.5

    def traded(self, pairs: int) -> np.ndarray:
        """For each pair of parents, the rows whose bits they exchange."""
        return self.rng.random((pairs, len(self.space.seed))) < 0.5

    def mutate(self, genomes: np.ndarray, inherited: np.ndarray) -> np.ndarray:
        """Change the genomes in place, and return the move that each got. `inherited` made their parents."""
        genomes ^= self.rng.random(genomes.shape) < min(0.5, 1 / genomes.shape[1])
        return inherited


@dataclass(frozen=True)
class Guided(Textbook):
    """A move applies one criterion of `_row_criteria.py` to anything from one row to all."""

    crossover_rate: float = 0.15

    def start(self, count: int) -> np.ndarray:
        """Of every size and balance, most of them already pushed hard by a few moves."""
        space, rng, rows = self.space, self.rng, len(self.space.seed)
        if space.relabel:
            chances = rng.random((count, 1)) ** 2 / 2
        else:
            least = max(space.constraints.min_rows, 1)
            sizes = least * (rows / least) ** rng.random((count, 1))
            shares = rng.dirichlet(np.full(len(space.class_sizes), 3.0), count)
            chances = (sizes * shares / space.class_sizes)[:, space.labels]
        genomes = rng.random((count, rows)) < chances
        moves = rng.integers(MOVES, size=count)
        rounds = rng.integers(6, size=count)
        for done in range(5):
            self._apply(genomes, np.where(done < rounds, moves, NO_MOVE), max(rows / 8, 1))
            moves = np.where(rng.random(count) < 0.7, moves, rng.integers(MOVES, size=count))
        return genomes

    def traded(self, pairs: int) -> np.ndarray:
        """All rows beyond a threshold on one attribute, so neighbourhoods pass on whole."""
        points = self.space.geometry.points
        axes, anchors = (self.rng.integers(count, size=pairs) for count in points.shape[::-1])
        return (points[:, axes] > points[anchors, axes]).T

    def mutate(self, genomes: np.ndarray, inherited: np.ndarray) -> np.ndarray:
        """Half the children repeat the move that made their parent, so moves that pay spread."""
        repeat = (inherited != NO_MOVE) & (self.rng.random(len(genomes)) < 0.5)
        moves = np.where(repeat, inherited, self.rng.integers(MOVES, size=len(genomes)))
        self._apply(genomes, moves, 1)
        return moves

    def _apply(self, genomes: np.ndarray, moves: np.ndarray, least: float) -> None:
        constraints = self.space.constraints
        limits = Limits(int(constraints.min_rows), float(constraints.min_minority), self.space.relabel)
        mutate(genomes, moves, float(least), self.space.geometry, limits, self.rng)


OPERATORS = {"guided": Guided, "textbook": Textbook}
