import gzip
import io
import math
from pathlib import Path

import numpy as np
import pytest
from biotite.structure.io import pdb, pdbx
from made_up_proteins import Atom, cif_text, pdb_text, peptide, random_sequence

from datascape import DatascapeError, DatascapeWarning
from datascape.thesis.proteins._structures import read_chains
from datascape.thesis.proteins.archive import retrieve_structures
from datascape.thesis.proteins.residues import coordination_numbers, residue_record, residue_table
from datascape.thesis.proteins.settings import read_entries

SEQUENCE = "MKGAYIAKQRQISFVKSHGS"
PLAIN = peptide(SEQUENCE)
CENTRES = [atom.point for atom in PLAIN if atom.name == ("CA" if atom.residue == "GLY" else "CB")]


def edited(atoms, numbers, **changes):
    return [atom._replace(**changes) if atom.number in numbers else atom for atom in atoms]


def moved(atoms, **changes):
    return [atom._replace(point=tuple(np.add(atom.point, 40)), **changes) for atom in atoms]


def residue(number, atoms=PLAIN):
    return [atom for atom in atoms if atom.number == number]


def with_alternates(**changes):
    """Residues 5 and 6 have a second location, listed after both."""
    first = edited(PLAIN, (5, 6), location="A")
    second = moved(residue(5) + residue(6), location="B", **changes)
    return sorted(first + second, key=lambda atom: 6.5 if atom.location == "B" else atom.number)


@pytest.fixture(params=[pdb_text, cif_text])
def chains_of(request, saved):
    return lambda atoms: read_chains(saved(request.param(atoms)), "1abc")


SAME_CHAIN = {
    "plain": PLAIN,
    "two models": PLAIN + moved(PLAIN[:-8], model=2),
    "alternate locations": with_alternates(),
    "alternate residues": with_alternates(residue="TRP"),
    "insertion codes": edited(edited(PLAIN, [8], number=7, insertion="A"), [9], number=7, insertion="B"),
    "numbers that jump": [atom._replace(number=atom.number * 3 - 20) for atom in PLAIN],
    "blank chain id": [atom._replace(chain="") for atom in PLAIN],
    "modified residues": edited(edited(PLAIN, [1], residue="MSE", hetero=True), [13], residue="SEP"),
    "water, calcium and a free amino acid": [
        *PLAIN,
        Atom("A", 101, "CA", "CA", tuple(np.add(PLAIN[-3].point, 1)), hetero=True),
        *moved(residue(4), number=102, hetero=True),
        Atom("A", 103, "HOH", "O", (0, 0, 0), hetero=True),
    ],
    "DNA": [*(Atom("B", at, "DA", "C1'", (at, 0, 0)) for at in range(12)), *PLAIN],
}


@pytest.mark.parametrize("case", SAME_CHAIN)
def test_what_the_archive_adds_to_a_chain_does_not_change_it(chains_of, case):
    (chain,) = chains_of(SAME_CHAIN[case])
    assert (chain.sequence, chain.positions.tolist()) == (SEQUENCE, list(range(20)))
    assert chain.name == ("" if case == "blank chain id" else "A")
    np.testing.assert_array_equal(chain.centres, CENTRES)


def test_a_missing_beta_carbon_falls_back_on_the_alpha(chains_of):
    alphas = [atom for atom in PLAIN if atom.name == "CA"]
    (chain,) = chains_of(alphas)
    assert chain.sequence == SEQUENCE
    np.testing.assert_array_equal(chain.centres, [atom.point for atom in alphas])


def test_a_break_leaves_its_positions_empty_and_an_unknown_residue_keeps_its_place(chains_of):
    before = edited([atom for atom in PLAIN if atom.number < 8], [2], residue="UNK")
    (chain,) = chains_of(before + moved([atom for atom in PLAIN if atom.number > 10]))
    assert chain.sequence == "MX" + SEQUENCE[2:7] + SEQUENCE[10:]
    assert chain.positions.tolist() == [*range(7), *range(10, 20)]


def test_chains_without_ids_are_told_apart_by_their_numbering(chains_of):
    other = random_sequence(1)
    chains = chains_of(peptide(SEQUENCE, "") + moved(peptide(other, "")))
    assert [chain.sequence for chain in chains] == [SEQUENCE, other]
    assert residue_table({"1abc": chains})[0]["chain"].unique().tolist() == ["1abc", "1abc.2"]


@pytest.mark.parametrize("text", [pdb_text(PLAIN), cif_text(PLAIN)], ids=["pdb", "cif"])
def test_compression_and_line_ends_do_not_matter_but_a_cut_does(saved, text):
    for content in (gzip.compress(text.encode()), text.replace("\n", "\r\n"), "\ufeff" + text):
        np.testing.assert_array_equal(read_chains(saved(content))[0].centres, CENTRES)
    with pytest.raises(DatascapeError, match="cut short"):
        read_chains(saved("".join(text.splitlines(keepends=True)[:-9])))
    with pytest.raises(DatascapeError, match="is a damaged"):
        read_chains(saved(text.replace(f"{PLAIN[5].point[0]:.3f}", "x.yzw")))


def test_copies_short_peptides_and_entries_without_protein_are_named(chains_of):
    long, other = random_sequence(2, 60), random_sequence(3)
    mutant = long[:30] + "W" + long[31:]
    structures = {
        "1abc": chains_of(peptide(long) + peptide(long[3:], "B") + peptide("KKK", "C")),
        "2abc": chains_of(peptide(mutant) + peptide(other, "B")),
        "3abc": chains_of(SAME_CHAIN["DNA"][:12]),
    }
    with pytest.warns(DatascapeWarning, match="skipped 3abc"):
        residues, left_out = residue_table(structures)
    assert residues["chain"].value_counts().to_dict() == {"1abc_A": 60, "2abc_B": 30}
    assert left_out == {
        "short_chains": ["1abc_C"],
        "copies": ["1abc_B", "2abc_A"],
        "entries_without_protein": ["3abc"],
    }
    with pytest.raises(DatascapeError, match="at least two different protein chains"):
        residue_table({"1abc": structures["1abc"]})


def naive_coordination(centres, positions):
    return [
        sum(
            1 / (1 + math.exp(min(3 * (math.dist(own, other) - 10), 700)))
            for other, there in zip(centres, positions, strict=True)
            if abs(here - there) > 2
        )
        for own, here in zip(centres, positions, strict=True)
    ]


@pytest.mark.parametrize(("count", "spread"), [(1, 5), (3, 5), (4, 0), (60, 8), (20, 500)])
def test_coordination_numbers_against_a_naive_twin(count, spread):
    random = np.random.default_rng(count)
    centres, positions = spread * random.normal(size=(count, 3)), random.choice([1, 1, 2, 5], count).cumsum()
    expected = naive_coordination(centres, positions)
    np.testing.assert_allclose(coordination_numbers(centres, positions), expected, atol=1e-12)


def test_a_residue_at_the_cutoff_counts_half():
    centres = np.array([[0, 0, 0], [1, 0, 0], [2, 0, 0], [10, 0, 0]])
    assert coordination_numbers(centres, np.arange(4)).tolist() == [0.5, 0, 0, 0.5]


def test_the_listed_entries_give_the_expected_residues(shared, tmp_path):
    entries = read_entries(Path(__file__).parents[3] / "config/pdb-entries.txt")
    structures, skipped = retrieve_structures(entries, tmp_path, str(shared / "data"))
    record = residue_record(residue_table(structures)[0])
    assert (len(structures), skipped) == (97, [])
    assert record["residues"] == pytest.approx(18_000, rel=0.01)
    assert record["median_coordination"] == pytest.approx(13, abs=0.5)


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_real_entries_give_the_same_residues_as_mmcif(shared, saved):
    as_pdb, as_cif = {}, {}
    for entry in ("1aac", "1ben", "1sri"):
        path = shared / f"data/pdb/{entry}.pdb.gz"
        text = io.StringIO(gzip.decompress(path.read_bytes()).decode())
        converted = pdbx.CIFFile()
        pdbx.set_structure(converted, pdb.PDBFile.read(text).get_structure(model=1))
        as_pdb[entry], as_cif[entry] = read_chains(path), read_chains(saved(converted.serialize()), entry)
    assert residue_table(as_pdb)[0].equals(residue_table(as_cif)[0])
