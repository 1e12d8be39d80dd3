"""The manual agrees with the code."""

import re
import runpy
from pathlib import Path

import pytest

import freecad_mbd as mbd

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def samples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_model_reference_is_current():
    script = runpy.run_path(str(ROOT / "docs" / "make_model_reference.py"))
    assert script["page"]() == script["PAGE"].read_text(encoding="utf-8")


def test_the_first_samples_run_and_are_one_model(tmp_path):
    (tmp_path / "sample.py").write_text(samples("docs/api.md", "python")[0], encoding="utf-8")
    (tmp_path / "sample.json").write_text(samples("docs/model-file.md", "json")[0], encoding="utf-8")
    assert runpy.run_path(str(tmp_path / "sample.py"))["model"] == mbd.load(tmp_path / "sample.json")
