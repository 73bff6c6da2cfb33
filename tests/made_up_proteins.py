"""Small protein structures, written as the archive writes PDB and mmCIF files."""

from typing import NamedTuple

import numpy as np

THREE = "ALA CYS ASP GLU PHE GLY HIS ILE LYS LEU MET ASN PRO GLN ARG SER THR VAL TRP TYR"
LETTERS = "ACDEFGHIKLMNPQRSTVWY"


class Atom(NamedTuple):
    chain: str
    number: int
    residue: str
    name: str
    point: tuple
    insertion: str = ""
    location: str = ""
    hetero: bool = False
    model: int = 1


def random_sequence(seed, length=30):
    return "".join(np.random.default_rng(seed).choice(list(LETTERS), length))


def peptide(sequence, chain="A", seed=0):
    """A random coil with Cα atoms 3.8 Å apart and true peptide bonds."""
    steps = np.random.default_rng(seed).normal(size=(len(sequence) + 1, 3))
    steps *= 3.8 / np.linalg.norm(steps, axis=1, keepdims=True)
    atoms = []
    for at, (letter, alpha) in enumerate(zip(sequence, steps.cumsum(axis=0), strict=False)):
        points = {"N": alpha - steps[at] / 3, "CA": alpha, "C": alpha + steps[at + 1] / 3}
        if letter != "G":
            points["CB"] = alpha + 1.5 * np.roll(steps[at], 1) / 3.8
        residue = THREE.split()[LETTERS.index(letter)]
        atoms += [Atom(chain, at + 1, residue, name, tuple(xyz.round(3))) for name, xyz in points.items()]
    return atoms


def pdb_text(atoms, entry="1abc"):
    lines = [f"{'HEADER    MADE UP':50}01-JAN-00   {entry.upper()}"]
    models = sorted({atom.model for atom in atoms})
    for model in models:
        lines += [f"MODEL     {model:4}"] * (len(models) > 1)
        for serial, atom in enumerate((atom for atom in atoms if atom.model == model), 1):
            lines.append(
                f"{'HETATM' if atom.hetero else 'ATOM':6}{serial:5}  {atom.name:3}{atom.location:1}"
                f"{atom.residue:>3} {atom.chain:1}{atom.number:4}{atom.insertion:1}   "
                + "".join(f"{value:8.3f}" for value in atom.point)
                + f"  1.00 10.00           {atom.name[0]}"
            )
        lines += ["ENDMDL"] * (len(models) > 1)
    return "\n".join([*lines, "END", ""])


def cif_text(atoms, entry="1abc"):
    fields = (
        "group_PDB id type_symbol label_atom_id label_alt_id label_comp_id label_asym_id label_seq_id "
        "pdbx_PDB_ins_code Cartn_x Cartn_y Cartn_z auth_seq_id auth_comp_id auth_asym_id auth_atom_id "
        "pdbx_PDB_model_num"
    )
    lines = [f"data_{entry.upper()}", "#", "_pdbx_database_status.status_code REL", "#", "loop_"]
    lines += [f"_atom_site.{field}" for field in fields.split()]
    for serial, atom in enumerate(atoms, 1):
        name = f'"{atom.name}"' if "'" in atom.name else atom.name
        lines.append(
            f"{'HETATM' if atom.hetero else 'ATOM'} {serial} {atom.name[0]} {name} "
            f"{atom.location or '.'} {atom.residue} Z . {atom.insertion or '?'} "
            + "".join(f"{value:.3f} " for value in atom.point)
            + f"{atom.number} {atom.residue} {atom.chain or '.'} {name} {atom.model}"
        )
    return "\n".join([*lines, "#", ""])


def pssm_text(sequence, scores):
    """As psiblast -out_ascii_pssm writes it. `scores` is in alphabetical order."""
    order = "ARNDCQEGHILKMFPSTWYV"
    lines = [
        "",
        "Last position-specific scoring matrix computed",
        " " * 9 + "".join(f"{a:>3}" for a in order * 2),
    ]
    for at, (letter, row) in enumerate(zip(sequence, scores, strict=True), 1):
        cells = "".join(f"{row[LETTERS.index(other)]:3d}" for other in order)
        lines.append(f"{at:5} {letter}  {cells} {'   5' * 20}  0.40 0.03")
    return "\n".join([*lines, "", "     K         Lambda", "Standard Ungapped    0.1337     0.3176", ""])


def arff_text(window, classes=2, rows=40, seed=0, relation="cn", numeric=False):
    """A set like the Nottingham ones."""
    random = np.random.default_rng(seed)
    count = (2 * window + 1) * (20 if numeric else 1)
    kind = "real" if numeric else "{" + ",".join(LETTERS) + ",x}"
    lines = [f"@relation {relation}", *(f"@Attribute att_{at} {kind}" for at in range(count))]
    lines += ["@Attribute class {" + ",".join(map(str, range(classes))) + "}", "@data"]
    for row in range(rows):
        values = random.integers(-5, 6, count) if numeric else random.choice(list(LETTERS), count)
        lines.append(",".join(map(str, [*values, row % classes])))
    return "\n".join([*lines, ""])
