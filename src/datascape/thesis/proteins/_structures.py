"""The protein chains of a PDB or mmCIF file, read with biotite."""

import io
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise
from math import dist
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from datascape._utils.errors import DatascapeError
from datascape.io.source import load
from datascape.thesis.proteins.family import AMINO_ACIDS, UNKNOWN
from datascape.thesis.proteins.settings import entry_id

# Ångströms, with room for poor geometry: a peptide bond is 1.33 long, and sets Cα atoms 3.8 apart.
LONGEST_BOND = 2.0
LONGEST_STEP = 4.3

_BLANK = ("", ".", "?")


class Chain(NamedTuple):
    name: str  # the author's id, which may be empty
    sequence: str
    positions: np.ndarray  # along the chain, from 0; they jump at a break
    centres: np.ndarray  # residues × 3: Cβ, or Cα for glycine and where Cβ is missing


@dataclass
class _Residue:
    number: int
    name: str
    atoms: dict[str, list[float]] = field(default_factory=dict)


def read_chains(path: Path, entry: str | None = None) -> list[Chain]:
    """The chains of the first model. The content, not the name, tells the format and any compression.

    A file that calls itself another entry than `entry` is refused. Errors do not name the file.
    """
    text = load(path).decode("utf-8-sig", "replace").replace("\r\n", "\n")
    if re.match(r"\s*<", text):
        raise DatascapeError("is a web page or XML, not a PDB or mmCIF file")
    named, atoms = _parse(text)
    if entry and named not in (None, entry):
        raise DatascapeError(f"holds the entry {named}, not {entry}")
    return [chain for name, residues in _residues(atoms).items() for chain in _chains(name, residues)]


def _parse(text: str) -> tuple[str | None, Any]:
    from biotite.structure.io import pdb, pdbx

    block = re.search(r"(?m)^data_(\S*)", text)
    header = re.search(r"(?m)^HEADER.{56}(.{4})", text)
    # The archive's files have a known last line. Those that other programs write need not.
    if block:
        cut = "\n_pdbx_database_status." in text and "\n#" in text and not text.rstrip().endswith("#")
    else:
        cut = header is not None and not re.search(r"(?m)^END\b", text)
    if cut:
        raise DatascapeError("is cut short: its last line is missing")
    if not ("_atom_site." in text if block else re.search(r"(?m)^(ATOM  |HETATM)", text)):
        raise DatascapeError("holds no atoms in PDB or mmCIF format")
    try:
        with warnings.catch_warnings(action="ignore"):  # about elements and unit cells, which are not used
            if block:
                atoms = pdbx.get_structure(pdbx.CIFFile.deserialize(text), model=1, altloc="all")
            else:
                atoms = pdb.PDBFile.read(io.StringIO(text)).get_structure(model=1, altloc="all")
    except Exception as error:  # biotite has no one error for a malformed file
        reason = " ".join(str(error).split())[:100]
        raise DatascapeError(f"is a damaged {'mmCIF' if block else 'PDB'} file: {reason}") from None
    if not np.isfinite(atoms.coord).all():
        raise DatascapeError("has coordinates that are not numbers")
    naming = block or header
    return entry_id(naming[1]) if naming else None, atoms


def _residues(atoms: Any) -> dict[str, list[_Residue]]:
    """Each chain id's residues, in the order of the file, with every atom at its first location."""
    atoms = atoms[np.isin(atoms.atom_name, ["N", "CA", "C", "CB"])]
    columns = ("chain_id", "res_id", "ins_code", "res_name", "atom_name", "altloc_id", "coord")
    chains: dict[str, list[_Residue]] = {}
    latest: dict[tuple[str, int, str], _Residue] = {}
    for chain, number, insertion, name, atom, location, point in zip(
        *(getattr(atoms, column).tolist() for column in columns), strict=True
    ):
        residues = chains.setdefault("" if chain.strip() in _BLANK else chain, [])
        residue = latest.get((chain, number, insertion))
        # An alternate location may come later in the file; anything else that does reuses the number.
        alternate = location.strip() not in _BLANK
        if residue is None or not (alternate or (residue is residues[-1] and residue.name == name)):
            residue = latest[chain, number, insertion] = _Residue(number, name)
            residues.append(residue)
        residue.atoms.setdefault(atom, point)
    return chains


@cache
def _letter(name: str) -> str | None:
    """A modified amino acid takes its parent's letter. None for what is not known as an amino acid."""
    from biotite.structure import info

    if "PEPTIDE" not in (info.link_type(name) or "").upper():
        return None
    letter = info.one_letter_code(name)
    return letter if letter in set(AMINO_ACIDS) else UNKNOWN


def _bonded(first: _Residue, second: _Residue) -> bool:
    if "C" in first.atoms and "N" in second.atoms:
        return dist(first.atoms["C"], second.atoms["N"]) <= LONGEST_BOND
    return dist(first.atoms["CA"], second.atoms["CA"]) <= LONGEST_STEP


def _chains(name: str, residues: list[_Residue]) -> Iterator[Chain]:
    candidates = [
        residue
        for residue in residues
        if "CA" in residue.atoms and (_letter(residue.name) or {"N", "C"} <= residue.atoms.keys())
    ]
    # A ligand may be an amino acid, or have atoms of the same names, but it is bonded to no neighbour.
    bonds = [False, *(_bonded(*pair) for pair in pairwise(candidates)), False]
    linked = [(residue, bonds[at]) for at, residue in enumerate(candidates) if bonds[at] or bonds[at + 1]]
    chain: list[_Residue] = []
    positions: list[int] = []
    for residue, follows in linked:
        step = 1 if follows or not chain else residue.number - chain[-1].number
        if step < 0 and not name:  # with no ids, only the numbering tells chains apart
            yield _chain(name, chain, positions)
            chain, positions = [], []
        # At a break the numbering tells how many residues are missing, which is at least one.
        positions.append(positions[-1] + (1 if follows else max(step, 2)) if chain else 0)
        chain.append(residue)
    if chain:
        yield _chain(name, chain, positions)


def _chain(name: str, residues: list[_Residue], positions: list[int]) -> Chain:
    sequence = "".join(_letter(residue.name) or UNKNOWN for residue in residues)
    centres = [
        residue.atoms["CB" if letter != "G" and "CB" in residue.atoms else "CA"]
        for residue, letter in zip(residues, sequence, strict=True)
    ]
    # Both formats give three decimals, which biotite's float32 blurs.
    return Chain(name, sequence, np.array(positions), np.round(centres, 3))
