"""What `datascape.profile` returns."""

from dataclasses import dataclass

import pandas as pd
from matplotlib.figure import Figure

from datascape.io.dataset import Finding
from datascape.reports import html
from datascape.reports.blocks import Picture, Section, Verbatim
from datascape.reports.report import Report
from datascape.toolkit.recommendation import Recommendation


@dataclass(frozen=True, eq=False, repr=False)
class Profile(Report):
    """The `findings`, the gravest first; the race; and the hardness of the `rows`, if there was time."""

    findings: list[Finding]
    recommendation: Recommendation
    rows: pd.DataFrame | None
    answers: list[Section]

    @property
    def title(self) -> str:
        return f"Profile of {self.recommendation.dataset.name}"

    @property
    def figures(self) -> dict[str, Figure]:
        blocks = (block for section in self.answers for block in section.blocks)
        return {block.name: block.figure for block in blocks if isinstance(block, Picture)}

    def _repr_html_(self) -> str:
        return html.fragment(self.sections(), figures=True)

    def sections(self) -> list[Section]:
        code, raced = self.recommendation.code, len(self.recommendation.race.curve)
        winner = Section("The winner in scikit-learn", Verbatim(code) if raced else "", values={"code": code})
        return [*self.answers, winner]
