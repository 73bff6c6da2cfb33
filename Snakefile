from snakemake.utils import min_version

min_version("9.0")


configfile: "config/config.yaml"


report: "workflow/report/workflow.rst"


include: "workflow/rules/common.smk"
include: "workflow/rules/figure_files.smk"
include: "workflow/rules/psp.smk"
include: "workflow/rules/data.smk"
include: "workflow/rules/measures.smk"
include: "workflow/rules/generation.smk"
include: "workflow/rules/reach.smk"
include: "workflow/rules/sampling.smk"
include: "workflow/rules/evaluation.smk"
include: "workflow/rules/competence.smk"
include: "workflow/rules/statistics.smk"
include: "workflow/rules/contest.smk"
include: "workflow/rules/domains.smk"
include: "workflow/rules/textbook.smk"
include: "workflow/rules/claims.smk"
include: "workflow/rules/illustrations.smk"
include: "workflow/rules/figures.smk"
include: "workflow/rules/drawing.smk"
include: "workflow/rules/package.smk"
include: "workflow/rules/reference.smk"


onstart:
    lock_run()


onsuccess:
    report_left_out()


rule all:
    default_target: True
    input:
        DATA + MEASURES + GENERATION + SAMPLING + EVALUATION + STATISTICS + COMPETENCE + CONTEST + FIGURES,


rule data:
    input:
        DATA,


rule measures:
    input:
        MEASURES,


rule generation:
    input:
        GENERATION,


rule sampling:
    input:
        SAMPLING,


rule evaluation:
    input:
        EVALUATION,


rule statistics:
    input:
        STATISTICS,


rule competence:
    input:
        COMPETENCE,


rule contest:
    input:
        CONTEST,


rule figures:
    input:
        FIGURES,


# Not part of `all`: it evolves a second landscape, to compare the two searches.
rule reach:
    input:
        REACH,
