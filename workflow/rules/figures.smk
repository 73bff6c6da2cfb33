# datascape/thesis/exhibits.py lists the figures and tables. Those with the same sources share two jobs:
# one writes their CSV files and LaTeX, and one draws the figures from those files alone.


for job, sources in {exhibit.sources.job: exhibit.sources for exhibit in SHOWN}.items():
    members = [exhibit for exhibit in SHOWN if exhibit.sources.job == job]
    figures = [exhibit for exhibit in members if not exhibit.is_table]

    rule:
        name:
            f"tabulate_{job}"
        input:
            **{name: expand(paths, **IN_PATHS) for name, paths in sources.files.items()},
        output:
            [captioned(exhibit, stored(exhibit)) for exhibit in members],
            [path for exhibit in members if exhibit.is_table for path in drawn(exhibit)],
        log:
            f"{RUN}/logs/tabulate_{job}.log",
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            mem_mb=1000 + sum(SOURCE_MB.get(name, 0) for name in sources.files),
            runtime=10,
        params:
            code=lambda w, members=members: tabulating_code(members),
            names={"seeds": own_seed_titles(config), "real": real_name(config)},
            settings={name: source_setting(key) for name, key in sources.settings.items()},
        message:
            f"Tabulating {', '.join(exhibit.id for exhibit in members)}"
        script:
            "../scripts/tabulate_exhibits.py"

    if not figures:
        continue
    # The same rule twice: for all the files, and for one that is asked for by name. Neither outdates the other.
    tables, ids = [stored(exhibit) for exhibit in figures], [exhibit.id for exhibit in figures]
    for alone in (False, True):

        rule:
            name:
                f"draw_one_of_{job}" if alone else f"draw_{job}"
            input:
                partial(only_if_named, tables) if alone else tables,
            output:
                (
                    f"{RUN}/figures/{{name,{'|'.join(ids)}}}.{{suffix,png|pdf|svg|eps}}"
                    if alone
                    else [captioned(exhibit, path) for exhibit in figures for path in drawn(exhibit)]
                ),
            log:
                f"{RUN}/logs/draw_{'{name}.{suffix}' if alone else job}.log",
            conda:
                ENVIRONMENT
            threads: 1
            resources:
                mem_mb=1000,
                runtime=10,
            params:
                code=lambda w, figures=figures: drawing_code(figures),
                look=lambda w, figures=figures: look(RUN, figures),
            message:
                f"Drawing {'{wildcards.name}' if alone else ', '.join(ids)}"
            script:
                "../scripts/draw_figures.py"

    workflow.ruleorder(f"draw_one_of_{job}", f"draw_{job}")


EXHIBIT_FILES = [path for exhibit in SHOWN for path in [stored(exhibit), *drawn(exhibit)]]
FIGURES = [*EXHIBIT_FILES, f"{RUN}/index.html"]
