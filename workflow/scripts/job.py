"""What every rule's script shares."""

# ruff: noqa: E402

import gc
import sys
import traceback
import warnings
from contextlib import contextmanager, redirect_stderr, suppress
from pathlib import Path

gc.disable()  # until `logged`: searching what the libraries import costs a sixth of a start

from datascape._utils import integrity
from datascape._utils.errors import DatascapeError
from datascape._utils.files import remove_scratch
from datascape.io.tables import load_table, load_tables, save_table

# The config may name a classifier from a file in the working folder.
sys.path.append(str(Path.cwd()))


class Job:
    """A rule's `input`, `output`, `params` and so on, with its tables read and written by their names."""

    def __init__(self, snakemake):
        self._snakemake = snakemake

    def __getattr__(self, name):
        return getattr(self._snakemake, name)

    def table(self, name):
        """The input of that name; several files come one below the other."""
        files = self.input[name]
        return load_table(files) if isinstance(files, str) else load_tables(files)

    def save(self, *only, **named):
        """Write the one output, or several by their names."""
        for output, table in (*enumerate(only), *named.items()):
            save_table(table, self.output[output])


class Log:
    """A rule's log. If the disk is full, its lines go to the terminal, so that the cause is still named."""

    def __init__(self, file):
        self._file = file

    def write(self, text):
        try:
            self._file.write(text)
            self._file.flush()
        except OSError as error:
            print(f"warning: {self._file.name}: cannot be written: {error.strerror}", file=sys.__stderr__)
            with suppress(OSError):
                self._file.close()
            self._file = sys.__stderr__
            self._file.write(text)
        return len(text)

    def __getattr__(self, name):
        return getattr(self._file, name)


@contextmanager
def _checked(snakemake):
    """Refuse an input that was cut short, and record the outputs so that later readers can do the same."""
    run = Path("results", snakemake.config["name"])
    outputs = [path for path in map(Path, snakemake.output) if path.is_relative_to(run)]
    for path in snakemake.input:
        integrity.check_whole(path)
    for path in outputs:
        integrity.forget(run, path)
        remove_scratch(path)
    yield
    for path in outputs:
        integrity.record(run, path)


@contextmanager
def logged(snakemake):
    """Send warnings and errors to the rule's log, which Snakemake shows if the job fails."""
    gc.freeze()
    gc.enable()
    try:
        file = Path(snakemake.log[0]).open("w", encoding="utf-8", errors="backslashreplace")  # noqa: SIM115
    except OSError as error:
        raise SystemExit(f"error: {snakemake.log[0]}: cannot be written: {error.strerror}") from None
    with file, redirect_stderr(Log(file)) as log:
        warnings.showwarning = lambda message, *_, **__: print(f"warning: {message}", file=log)
        try:
            with _checked(snakemake):
                yield Job(snakemake)
        except DatascapeError as error:
            print(f"error: {error}", file=log)
            raise SystemExit(2) from None
        except Exception:
            traceback.print_exc()
            raise SystemExit(1) from None
