"""The manual agrees with the code: its links lead somewhere, and its samples run as they are printed."""

import re
import runpy
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import freecad_mbd as mbd
from freecad_mbd.cli import main
from freecad_mbd.document.session import import_freecad

ROOT = Path(__file__).parents[2]
DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted(DOCS.rglob("*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```\n", re.DOTALL | re.MULTILINE)
SOURCE_PATH = re.compile(r"(?<!\S)(?:\w+/)+(?:[\w-]+\.[a-zA-Z]+)?(?!\S)")
ADDS_TYPES = DOCS / "development/extending.md"
RELEASED = dict(
    section.split("\n", 1)
    for section in (ROOT / "tests/fixtures/manual-v1.md").read_text("utf-8").split("\n## ")[1:]
)


def read(path):
    return path.read_text(encoding="utf-8")


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def blocks(text):
    """Each fenced block: the prose before it, its language and its code."""
    pieces = BLOCK.split(text)
    return zip(pieces[:-1:3], pieces[1::3], pieces[2::3], strict=True)


def samples(page, language):
    return [code for _, kind, code in blocks(read(page)) if kind == language]


def commands(script):
    lines = script.replace("\\\n", " ").splitlines()
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("freecad-mbd ")]


def has_samples(page):
    return bool(samples(page, "python") or commands("".join(samples(page, "sh"))))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", read(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.fixture
def empty_desk(tmp_path, monkeypatch):
    """An empty folder to work in. The documents that a page leaves open are closed."""
    app = import_freecad()
    before = set(app.listDocuments())
    monkeypatch.chdir(tmp_path)
    yield
    for name in set(app.listDocuments()) - before:
        app.closeDocument(name)


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=name_of)
def test_links_lead_to_files_and_headings(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", read(page)):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"


def test_the_index_lists_every_page():
    index = DOCS / "README.md"
    names = [page.relative_to(DOCS).as_posix() for page in DOCS.rglob("*.md") if page != index]
    assert [name for name in names if f"({name})" not in read(index)] == []


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_source_paths_exist(page):
    """A path is relative to the repository or to the package."""
    quoted = " ".join(re.findall(r"`([^`]+)`", BLOCK.sub("", read(page))))
    paths = set(SOURCE_PATH.findall(quoted)) - {"out/"}
    assert [p for p in paths if not ((ROOT / p).exists() or (ROOT / "freecad_mbd" / p).exists())] == []


def test_the_sources_name_pages_that_exist():
    files = [
        ROOT / "dev",
        *(file for top in ("freecad_mbd", "benchmarks") for file in (ROOT / top).rglob("*.py")),
    ]
    named = {name for file in files for name in re.findall(r"\bdocs/[\w/-]+(?:\.md)?", read(file))}
    assert named
    assert [name for name in named if not (ROOT / name).exists()] == []


def test_the_validation_names_tests_that_exist():
    rows = re.findall(r"`(tests/\S+\.py) -k (\w+)`", read(DOCS / "reference/validation.md"))
    assert rows
    assert [(name, word) for name, word in rows if word not in read(ROOT / name)] == []


def test_the_model_reference_is_current():
    script = runpy.run_path(str(ROOT / "docs" / "make_model_reference.py"))
    assert script["page"]() == read(script["PAGE"])


def test_the_first_samples_are_one_model(tmp_path):
    (tmp_path / "sample.py").write_text(samples(DOCS / "reference/api.md", "python")[0], encoding="utf-8")
    (tmp_path / "sample.json").write_text(
        samples(DOCS / "reference/model-file.md", "json")[0], encoding="utf-8"
    )
    assert runpy.run_path(str(tmp_path / "sample.py"))["model"] == mbd.load(tmp_path / "sample.json")


def run_samples(text, capsys):
    names, printed = {}, None
    for prose, language, code in blocks(text):
        if language == "python":
            Path("sample.py").write_text(code, encoding="utf-8")
            names = runpy.run_path("sample.py", names)
        elif language == "sh":
            for arguments in commands(code):
                assert main(arguments) == 0, arguments
        elif language == "csv":
            Path(re.findall(r"`(\S+\.csv)`", prose)[-1]).write_text(code, encoding="utf-8")
        elif language == "text" and printed is not None and not prose.strip():
            assert [line for line in code.splitlines() if line not in printed] == []
        printed = capsys.readouterr().out if language in ("python", "sh") else None


@pytest.mark.slow
@pytest.mark.parametrize(
    "page", [page for page in PAGES if has_samples(page) and page != ADDS_TYPES], ids=name_of
)
def test_samples_run(page, empty_desk, capsys):
    run_samples(read(page), capsys)


@pytest.mark.slow
@pytest.mark.parametrize("name", RELEASED)
def test_the_released_samples_run_unchanged(name, empty_desk, capsys):
    run_samples(RELEASED[name], capsys)


@pytest.mark.slow
def test_the_samples_that_add_a_joint_and_a_force():
    """In a process of their own, since a new type stays registered."""
    subprocess.run([sys.executable, "-c", "\n".join(samples(ADDS_TYPES, "python"))], check=True, cwd=ROOT)
