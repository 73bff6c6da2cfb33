"""Problems with their measures and each learner's accuracy, in groups that are not independent."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from datascape.measures.registry import THESIS_MEASURES
from datascape.stats.rules import FAR
from datascape.thesis.competence.leaders import mean_accuracies, winners


@dataclass(frozen=True, eq=False)
class Problems:
    """`meta_features` (size and the measures), `accuracy` (by learner) and `groups`, all on one index."""

    meta_features: pd.DataFrame
    accuracy: pd.DataFrame
    groups: pd.Series

    @classmethod
    def real(cls, uci: pd.DataFrame, trio_scores: pd.DataFrame, trio: Sequence[str]) -> "Problems":
        """From measures/uci.csv. Near copies form a group."""
        return cls._join(uci.set_index("dataset"), "family", trio_scores, trio)

    @classmethod
    def generated(cls, landscape: pd.DataFrame, scores: pd.DataFrame, learners: Sequence[str]) -> "Problems":
        """The scored sets of a landscape. Those of one seed form a group."""
        described = landscape.assign(attributes=(landscape["rows"] / landscape["T2"]).round())
        return cls._join(described.set_index("id"), "seed", scores, learners)

    @classmethod
    def _join(
        cls, described: pd.DataFrame, group: str, scores: pd.DataFrame, learners: Sequence[str]
    ) -> "Problems":
        accuracy = mean_accuracies(scores, learners).dropna()
        accuracy = accuracy[accuracy.index.isin(described.index)].rename_axis(index="dataset", columns=None)
        described = described.loc[accuracy.index.rename(described.index.name)]
        meta_features = described[["rows", "attributes", *THESIS_MEASURES]].astype(float).clip(upper=FAR)
        return cls(meta_features, accuracy, described[group].astype(str))

    def __len__(self) -> int:
        return len(self.groups)

    @property
    def winners(self) -> pd.Series:
        return winners(self.accuracy)

    def held_out(self) -> Iterator[np.ndarray]:
        """Each group in turn, as a mask; nothing if there is but one."""
        if self.groups.nunique() > 1:
            yield from ((self.groups == group).to_numpy() for group in self.groups.unique())
