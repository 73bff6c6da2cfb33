"""The toolkit's `Recommendation` as text and as JSON."""

from typing import Any

from datascape.reports.notebook import notebook_html
from datascape.reports.text import json_records, paragraph, section, text_table
from datascape.stats.wording import p_statement
from datascape.toolkit.recommender import ALPHA, TrackRecord


def _duel(record: TrackRecord) -> str:
    differ = (record.problems["recommended"] != record.problems["baseline"]).sum()
    if not differ:
        return "The two chose the same learner on every problem."
    return (
        f"They choose differently on {differ} of the problems; the ranking is better in {record.better} and "
        f"worse in {record.worse} of the families (Wilcoxon, {p_statement(record.p, ALPHA)})."
    )


def as_text(result: Any) -> str:
    record, learners, count = result.track_record, list(result.ranking.index), len(result.neighbours)
    level = result.ranking.index[result.ranking["regret"] <= result.ranking["regret"].iloc[0] + 1e-12]
    lead = paragraph(
        f"{result.problem.name}: the {count} nearest known problems favour {' and '.join(level)}, "
        f"by {result.metric}."
    )
    ranking = {"learner": ("Learner", ""), "regret": ("Mean regret", ".4f"), "best": ("Times best", "d")}
    cautions = [paragraph(f"Caution: {caution}.") for caution in result.cautions]
    evidence = {"dataset": ("Problem", ""), "distance": ("Distance", ".2f")}
    return "\n\n".join(
        [
            "\n".join([lead, paragraph(result.verdict), *cautions]),
            section(
                "Ranking",
                f"Regret is how far a learner's {result.metric} lies behind the best one's on a problem.",
                text_table(result.ranking.reset_index(), ranking),
            ),
            section(
                "Evidence",
                "The nearest problem of each family, by the measures, in standard deviations.",
                text_table(
                    result.neighbours.reset_index(), evidence | {name: (name, ".3f") for name in learners}
                ),
            ),
            section(
                "Track record",
                paragraph(
                    f"Over {len(record.problems)} {result.run.real_name} problems in {record.families} "
                    f"families, each family held out in turn, the first choice has a "
                    f"mean regret of {record.regret:.4f}.",
                    f"The best single learner, also chosen without that family, has "
                    f"{record.baseline_regret:.4f}.",
                    _duel(record),
                ),
            ),
        ]
    )


def as_html(result: Any) -> str:
    lead = f"{result.problem.name}: the nearest known problems favour {result.learner}, by {result.metric}."
    cautions = (f"Caution: {caution}." for caution in result.cautions)
    return notebook_html(lead, result.verdict, *cautions, result.ranking)


def as_dict(result: Any) -> dict[str, Any]:
    record = result.track_record
    return {
        "dataset": result.problem.name,
        "metric": result.metric,
        "learner": result.learner,
        "verdict": result.verdict,
        "cautions": result.cautions,
        "problem": json_records(result.problem.to_frame().T)[0],
        "ranking": json_records(result.ranking.reset_index()),
        "neighbours": json_records(result.neighbours.reset_index()),
        "track_record": vars(record)
        | {
            "beats_baseline": record.beats_baseline,
            "problems": json_records(record.problems.reset_index()),
        },
    }
