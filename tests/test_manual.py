import re
from dataclasses import fields
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", ROOT / "config/README.md", *sorted(ROOT.glob("docs/**/*.md"))]


def anchors(page):
    headings = re.findall(r"^#+ (.+)$", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    for link in re.findall(r"\]\(([^):]+)\)", page.read_text()):
        path, _, anchor = link.partition("#")
        yield (page.parent / path).resolve() if path else page, anchor


def test_every_link_leads_somewhere():
    broken = [
        (page.name, target.name, anchor)
        for page in PAGES
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert broken == []


def test_the_readme_leads_to_every_page():
    assert set(PAGES[1:]) <= {target for target, _ in links(PAGES[0])}


def test_the_manual_is_short():
    assert sum(len(page.read_text().split()) for page in PAGES) <= 18_000


def test_the_architectures_example_adds_a_measure_a_splitter_a_learner_and_a_section():
    (code,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/architecture.md").read_text(), re.DOTALL)
    exec(code, made := {"__name__": __name__})
    assert list(made["values"].index) == ["N3", "spread"]
    assert made["result"].scores["learner"].tolist() == ["RidgeClassifier"] * 3 + ["NB"] * 3
    timed = made["Timed"](
        **{field.name: getattr(made["result"], field.name) for field in fields(made["Timed"])}
    )
    assert "SLOWEST FITS" in str(timed) and "Slowest fits" in timed._repr_html_()
    assert len(timed.to_dict()["slowest"]) == 3
