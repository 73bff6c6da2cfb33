import re
import shutil
from urllib.parse import unquote

from matplotlib.text import Text
from playwright.sync_api import sync_playwright
from workflow_runs import ROOT

from datascape.thesis.closing import verdict_lines
from datascape.thesis.drawing import draw
from datascape.thesis.index_page import write_index

REFERENCE = ROOT / "results/reference"
CONFIG = {"name": "mine", "statistics": {"metric": "kappa"}, "competence": {"learners": ["A", "B", "C"]}}


def test_the_page_has_the_claims_then_the_chapters_and_keeps_names_as_text(tmp_path):
    table = tmp_path / "table-7-3.csv"
    table.write_text("learner,lead\n<script>x</script>,0.123456\n'=Mine,\n")
    files = [table, *REFERENCE.glob("figures/*"), REFERENCE / "tables/table-claims.csv"]
    write_index(files, CONFIG, tmp_path / "index.html")
    page = (tmp_path / "index.html").read_text(encoding="utf-8")
    assert re.findall(r"<h2.*?>(.{9})", page)[:3] == ["Does it h", "Chapter 2", "Chapter 3"]
    assert "<script>" not in page and "&lt;script&gt;" in page
    assert all(
        text in page for text in (">=Mine<", ">0.123<", "Mean ranks by kappa", "leaves out Table 2.3,")
    )
    links = re.findall(r'(?:src|href)="([^#"]+)"', page)
    assert len(links) > 150 and all((tmp_path / unquote(link)).is_file() for link in links)


def test_the_closing_lines_give_a_claim_a_line(tmp_path):
    (tmp_path / "a.csv").write_text(
        "claim,on,verdict\nOne,UCI,holds\nOne,Landscape,fails\nAnother,UCI,fails\n"
    )
    lines = ["  One      holds (UCI), fails (Landscape)", "  Another  fails (UCI)"]
    assert verdict_lines(tmp_path / "a.csv") == lines


def test_every_claim_links_to_evidence_and_no_title_is_an_id(tmp_path):
    write_index([*REFERENCE.glob("figures/*"), *REFERENCE.glob("tables/*")], CONFIG, tmp_path / "index.html")
    page = (tmp_path / "index.html").read_text(encoding="utf-8")
    evidence = re.findall(r"Evidence: (.*)", page)
    assert len(evidence) == 11 and all("href" in line for line in evidence)
    assert set(re.findall(r'href="#([^"]+)"', page)) <= set(re.findall(r' id="([^"]+)"', page))
    assert not re.search(r"<b>(table|cd|fig)-", page)
    assert ">0.99997<" in page and ">0.999981<" in page


def test_a_run_on_other_problems_does_not_call_them_uci(tmp_path):
    files = [*REFERENCE.glob("figures/cd-uci.*"), REFERENCE / "tables/table-claims.csv"]
    write_index(files, CONFIG | {"data": {"collection": "data/clinic"}}, tmp_path / "index.html")
    page = (tmp_path / "index.html").read_text(encoding="utf-8")
    assert "UCI" not in page and "Ranks on clinic" in page
    labels = [text.get_text() for text in draw(files[0].with_suffix(".csv"), real="clinic").findobj(Text)]
    assert any("clinic" in label for label in labels) and not any("UCI" in label for label in labels)


def test_no_table_is_cut_off_on_a_screen_or_in_print(tmp_path):
    files = [path for path in REFERENCE.glob("tables/*") if "published" not in path.name]
    write_index(files, CONFIG, tmp_path / "index.html")
    cut = "[...document.querySelectorAll('html, .data')].filter(e => e.scrollWidth > e.clientWidth).length"
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto((tmp_path / "index.html").as_uri())
        for media, width in (("screen", 1280), ("print", 680)):
            page.set_viewport_size({"width": width, "height": 900})
            page.emulate_media(media=media)
            assert page.evaluate(cut) == 0, media
        assert page.evaluate(
            "[...document.querySelectorAll('.data')].every(e => e.scrollHeight <= e.clientHeight)"
        )
        page.set_viewport_size({"width": 390, "height": 900})
        page.emulate_media(media="screen")
        assert page.evaluate("document.documentElement.scrollWidth") == 390
