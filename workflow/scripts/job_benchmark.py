"""The config's `study` section as the arguments of `datascape.benchmark`."""

from functools import partial

from datascape._utils.errors import DatascapeError
from datascape.io.reading import read
from datascape.learners.registry import specify
from datascape.run.setup import full_mirror


def _learner(name, entry):
    if entry is None:
        return name
    return specify(entry.get("class", name), name, entry.get("params"), entry.get("scaling"))


def arguments(job):
    options = ["label", *read.__kwdefaults__]
    for key in job.params.settings["reading"].keys() - options:
        raise DatascapeError(f"config: study.reading.{key}: unknown key; choose from {', '.join(options)}")
    given = dict(job.params.settings["arguments"])
    for key in ("learners", "against"):
        given[key] = given[key] and [_learner(*named) for named in given[key]]
    return given | {"reader": partial(read, **job.params.settings["reading"]), "mirror": full_mirror()}
