"""The workflow's stages, for `--force` and for showing progress."""

# By target, its scripts. A rule has its script's name, unless several share one.
STAGES = {
    "data": "retrieve_uci build_seed extract_residues build_psp record_psp_originals record_provenance",
    "measures": "measure_uci measure_psp",
    "generation": "evolve assemble_landscape run_experiments",
    "sampling": "project_landscape draw_collections draw_s4",
    "evaluation": "score_uci score_collections score_further score_pool score_psp score_checkerboards",
    "statistics": "compare_learners",
    "competence": "find_dominance check_stability",
    "contest": "publish_contest hold_contest find_favoured",
    "figures": "tabulate_exhibits draw_figures write_index",
    "reach": "count_cells repeat_runs",
    "study": "plan_benchmark score_benchmark report_benchmark",
    "atlas": "plan_atlas score_atlas assemble_atlas",
    "transfer": "plan_transfer score_transfer design_leads judge_transfer draw_transfer",
}
_SHARING = {
    "compile_": "compiling",
    "gather_psp": "measures",
    "gather_repeats": "reach",
    "merge_": "evaluation",
    "tabulate_": "figures",
    "draw_": "figures",
}


def stage_of(rule: str) -> str | None:
    """None for a target, which does no work. A rule outside the stages is one by itself."""
    if rule in (*STAGES, "all", "default", "total"):
        return None
    own = (stage for stage, scripts in STAGES.items() if rule in scripts.split())
    shared = (stage for start, stage in _SHARING.items() if rule.startswith(start))
    return next(own, None) or next(shared, rule)
