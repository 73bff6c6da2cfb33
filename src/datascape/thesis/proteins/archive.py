"""Getting entries from the Protein Data Bank or a mirror.

The archive revises its files, so they have no checksum: a file is good if it is whole, parses, and
does not call itself another entry.
"""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from datascape._utils.errors import DatascapeError
from datascape._utils.messages import warn
from datascape.datasets.download import NotFound, download
from datascape.datasets.mirrors import locate, without_password
from datascape.io.source import naming
from datascape.thesis.proteins._structures import Chain, read_chains
from datascape.thesis.proteins.settings import source_name

HOST = "https://files.rcsb.org/download"


def retrieve_structures(
    entries: Sequence[str], cache: Path, mirror: str | None = None
) -> tuple[dict[str, list[Chain]], list[str]]:
    """Each entry's chains, and the entries that were skipped because the source lacks them.

    Downloads are kept in `cache`. `mirror`, a folder or URL that holds pdb/ID.pdb.gz or pdb/ID.cif.gz,
    replaces the host.
    """
    place = locate(mirror) if mirror else None
    source = without_password(str(place or HOST))
    # A mirror's version of an entry may differ from the host's, so each source has its own cache.
    cache = Path(cache, "structures", source_name(mirror))
    found, absent = {}, []
    for entry in entries:
        chains = _from_folder(entry, place) if isinstance(place, Path) else _from_server(entry, place, cache)
        if chains is not None:
            found[entry] = chains
            continue
        absent.append(entry)
        if 2 * len(absent) > len(entries):
            raise DatascapeError(
                f"{source} lacks most of the {len(entries)} PDB entries, such as {absent[0]}; check "
                "psp.entries, or run with --config mirror=FOLDER_OR_URL, a place that holds pdb/ID.pdb.gz"
            )
    if absent:
        warn(f"skipped {', '.join(absent)}: retired from the Protein Data Bank, or missing from {source}")
    return found, absent


def _from_folder(entry: str, mirror: Path) -> list[Chain] | None:
    for suffix in (".pdb.gz", ".cif.gz", ".pdb", ".cif"):
        for path in (mirror / "pdb" / (stem + suffix) for stem in (entry, entry.upper())):
            if path.exists():
                with naming(path):
                    return read_chains(path, entry)
    return None


def _from_server(entry: str, mirror: str | None, cache: Path) -> list[Chain] | None:
    if mirror:
        urls = {name: f"{mirror}/{name}" for name in (f"pdb/{entry}.pdb.gz", f"pdb/{entry}.cif.gz")}
    else:
        urls = {f"pdb/{entry}.cif.gz": f"{HOST}/{entry}.cif.gz"}
    # A format that is already in the cache comes first.
    for name in sorted(urls, key=lambda name: not (cache / name).exists()):
        with suppress(NotFound):
            return download(entry, urls[name], cache, name, partial(read_chains, entry=entry))
    return None
