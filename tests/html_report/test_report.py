"""The report as a file: what it says, and what it must never hold."""

import math
import re
from html.parser import HTMLParser

import pytest
from mechanisms import DOWN, G, bar, falling_rod, parallelogram, pin

import freecad_mbd as mbd
from freecad_mbd.cli import main


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.source = path.read_text(encoding="utf-8")
        self.tags, self.attributes, self.rows, self.formulas = [], [], [], []
        self.text, self._in_cell = "", False
        self.feed(self.source)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += attributes
        self.formulas += [value for key, value in attributes if key == "aria-label"]
        if tag == "tr":
            self.rows.append([])
        if tag in ("td", "th"):
            self.rows[-1].append("")
            self._in_cell = True

    def handle_endtag(self, tag):
        self._in_cell &= tag not in ("td", "th")

    def handle_data(self, data):
        data = data.replace("\N{NO-BREAK SPACE}", " ")
        self.text += data
        if self._in_cell:
            self.rows[-1][-1] += data

    def row(self, *start):
        return next(row for row in self.rows if tuple(row[: len(start)]) == start)

    def assert_self_contained(self):
        assert not {"script", "link", "iframe", "object", "embed", "img", "form"} & set(self.tags)
        assert not [key for key, _ in self.attributes if key.startswith("on") or key == "src"]
        assert "://" not in self.source
        ids = [value for key, value in self.attributes if key == "id"]
        links = [value for key, value in self.attributes if key.endswith("href")]
        links += re.findall(r"url\((.*?)\)", self.source)
        assert len(ids) == len(set(ids))
        assert {link for link in links if not link.startswith("data:image/png")} <= {f"#{id}" for id in ids}


def turned_arm(body="arm", joint="motor", **more):
    """A uniform arm of 2 kg and 1 m, turned from level at 2 rad/s."""
    hinge = pin(joint, "ground", body, drive=mbd.Drive(velocity=2.0), **more)
    return mbd.Model(bodies=[bar(body, (0, 0), (1, 0), 2)], joints=[hinge], gravity=DOWN, step=0.1)


@pytest.mark.slow
def test_it_holds_the_model_the_answers_and_the_working(tmp_path):
    mbd.save(turned_arm(), tmp_path / "arm.json")
    assert main(["report", tmp_path / "arm.json", "--out", tmp_path / "arm.html", "--end", math.pi]) == 0
    page = Page(tmp_path / "arm.html")
    page.assert_self_contained()
    assert "Solved to 3.1416 s" in page.text and "FAILED" not in page.text and "Left out" not in page.text
    assert page.row("arm", "2")[2:] == ["0.5, 0, 0", "0, 0.16667, 0.16667"]
    assert page.row("motor", "drive")[-1] == "velocity 2 rad/s"
    # The torque is m g L/2 cos(2 t). The pin bears m (g + w^2 L/2) when the arm hangs, between two samples.
    peak, _, rms = map(float, page.row("motor", "effort")[2:5])
    assert (peak, rms) == pytest.approx((G, G / math.sqrt(2)), rel=1e-4)
    assert float(page.row("motor", f"{2 * (G + 2):.5g}")[2]) == pytest.approx(0.75 * math.pi, rel=1e-3)
    for title in ("Planar or not", "Interactions", "Roadmap", "Free body: arm", "Energy balance"):
        assert title in page.text
    assert any(r"\cos" in formula for formula in page.formulas) and "code" not in page.tags


@pytest.mark.slow
def test_it_lists_events_and_typesets_the_forms_of_friction(tmp_path):
    result = mbd.report(falling_rod(), tmp_path / "rod.html", end=3, units={"m": "mm"})
    page = Page(tmp_path / "rod.html")
    page.assert_self_contained()
    assert result.events and all(page.row(f"{event.time:.8f}", event.name) for event in result.events)
    assert page.row("rod", "2")[2] == "-0.05, 500, 0"
    assert any(r"\ddot" in formula for formula in page.formulas) and any(r"\mu" in f for f in page.formulas)
    assert "code" not in page.tags


@pytest.mark.slow
@pytest.mark.parametrize("analysis", ["static", "kinematic"])
def test_other_analyses_are_reported(tmp_path, analysis):
    mbd.report(turned_arm(), tmp_path / "arm.html", analysis=analysis, end=0.5)
    page = Page(tmp_path / "arm.html")
    assert f"{analysis.capitalize()} analysis" in page.text and "motor.effort" in page.text
    assert float(page.row("motor", "effort")[2]) == pytest.approx(G, rel=1e-4)


@pytest.mark.slow
def test_a_failed_run_is_reported_as_one(tmp_path, capsys):
    mbd.save(turned_arm(limits=mbd.Limits(max=0.5)), tmp_path / "arm.json")
    assert main(["report", tmp_path / "arm.json", "--out", tmp_path / "arm.html"]) == 1
    message, page = capsys.readouterr().err.rpartition("Error: ")[2].strip(), Page(tmp_path / "arm.html")
    assert "'motor'" in message and f"The run FAILED. {message}" in page.text
    assert "Solved to" not in page.text and "passed" not in page.text
    assert page.row("0.25000000", "motor", "blocks the drive")


@pytest.mark.slow
def test_labels_stay_text(tmp_path):
    body, joint = '<script>alert("x")</script>', "$\\frac{$ \"'><img src=x onerror=y> 轴 &amp;"
    model = turned_arm(body, joint).replace(name="</title><script>", warnings=["<iframe>"])
    mbd.report(model, tmp_path / "arm.html")
    page = Page(tmp_path / "arm.html")
    page.assert_self_contained()
    assert page.row(body, "2") and page.row(joint, "revolute")
    assert "</title><script>" in page.text and "<iframe>" in page.text


@pytest.mark.slow
def test_a_large_model_gets_a_short_page_that_still_lists_everything(tmp_path):
    model = parallelogram(40)
    mbd.report(model, tmp_path / "long.html", end=0.05, step=0.01)
    page = Page(tmp_path / "long.html")
    page.assert_self_contained()
    assert all(page.row(joint.name, "revolute") for joint in model.joints)
    assert re.sub(r"<details>.*?</details>", "", page.source).count("<tr>") < 200
    assert "too large" in page.text and not page.formulas and len(page.source) < 500_000


def test_a_cancelled_report_leaves_the_old_file(tmp_path):
    path = tmp_path / "arm.html"
    path.write_text("old")
    with pytest.raises(mbd.Cancelled):
        mbd.report(turned_arm(), path, progress=lambda _, text: text == "Writing the report")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("name", "options", "words"),
    [
        ("arm.json", {}, "ends in .html"),
        ("none/arm.html", {}, "Cannot write"),
        ("arm.html", {"ends": 2}, "Did you mean 'end'"),
        ("arm.html", {"end": -1}, "must be positive"),
        ("arm.html", {"channels": "motor.efort"}, "Did you mean 'motor.effort'"),
        ("arm.html", {"result": "arm.npz"}, "not one of this model"),
    ],
)
def test_bad_input_is_refused_and_writes_nothing(tmp_path, name, options, words):
    with pytest.raises(mbd.InputError, match=words):
        mbd.report(turned_arm(), tmp_path / name, **options)
    assert not list(tmp_path.iterdir())
