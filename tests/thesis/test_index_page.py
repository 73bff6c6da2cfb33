import re
from urllib.parse import unquote

from workflow_runs import ROOT

from datascape.thesis.closing import verdict_lines
from datascape.thesis.index_page import write_index

REFERENCE = ROOT / "results/reference"


def test_the_page_has_the_claims_then_the_chapters_and_keeps_names_as_text(tmp_path):
    table = tmp_path / "table-7-3.csv"
    table.write_text("learner,lead\n<script>x</script>,0.123456\n'=Mine,\n")
    files = [table, *REFERENCE.glob("figures/*"), REFERENCE / "tables/table-claims.csv"]
    write_index(files, {"name": "mine", "statistics": {"metric": "kappa"}}, tmp_path / "index.html")
    page = (tmp_path / "index.html").read_text(encoding="utf-8")
    assert re.findall(r"<h2.*?>(.{9})", page)[:3] == ["Does it h", "Chapter 2", "Chapter 3"]
    assert "<script>" not in page and "&lt;script&gt;" in page
    assert all(
        text in page for text in (">=Mine<", ">0.1235<", "Mean ranks by kappa", "leaves out Table 2.3,")
    )
    links = re.findall(r'(?:src|href)="([^#"]+)"', page)
    assert len(links) > 150 and all((tmp_path / unquote(link)).is_file() for link in links)


def test_the_closing_lines_give_a_claim_a_line(tmp_path):
    (tmp_path / "a.csv").write_text(
        "claim,on,verdict\nOne,UCI,holds\nOne,Landscape,fails\nAnother,UCI,fails\n"
    )
    lines = ["  One      holds (UCI), fails (Landscape)", "  Another  fails (UCI)"]
    assert verdict_lines(tmp_path / "a.csv") == lines
