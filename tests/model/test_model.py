"""Describing a model, and the model file."""

import json
from pathlib import Path

import pytest
from mechanisms import ORIGIN, PROBLEMS, Z, block, falling_rod, pin

import freecad_mbd as mbd
from freecad_mbd.model.contacts import Contact
from freecad_mbd.model.forces import Load
from freecad_mbd.model.joints import Joint
from freecad_mbd.model.parameters import parameters

FIXTURES = Path(__file__).parents[1] / "fixtures"


def reloaded(model, folder):
    mbd.save(model, folder / "model.json")
    return mbd.load(folder / "model.json")


@pytest.mark.parametrize("path", sorted(PROBLEMS.glob("*.json")), ids=lambda path: path.stem)
def test_benchmark_files_round_trip(path, tmp_path):
    assert reloaded(mbd.load(path), tmp_path) == mbd.load(path)


def test_schema_1_opens_whole(tmp_path):
    """Whatever later versions add, each value in this file must come back when it is saved."""
    written = json.loads((FIXTURES / "model-v1.json").read_text(encoding="utf-8"))
    mbd.save(mbd.load(FIXTURES / "model-v1.json"), tmp_path / "again.json")
    assert json.loads((tmp_path / "again.json").read_text(encoding="utf-8")) == written


def test_the_fixtures_hold_every_type():
    models = [mbd.load(path) for path in FIXTURES.glob("model-v*.json")]
    for family, group in ((Joint, "joints"), (Load, "forces"), (Contact, "contacts")):
        assert {element.type for model in models for element in getattr(model, group)} == set(family.types)


def test_a_saved_model_still_gives_its_answer():
    result = mbd.simulate(mbd.load(FIXTURES / "falling-rod-v1.json"), end=2.2, step=1.1, tolerance=1e-10)
    assert result.events[0].time == pytest.approx(2.05737678, abs=1e-6)


def test_every_parameter_has_help():
    for record in (mbd.Model, mbd.Body, *Joint.types.values(), *Load.types.values(), *Contact.types.values()):
        assert all(parameter.help.endswith(".") for parameter in parameters(record).values())


def edited(data, path, value):
    *parents, key = path
    target = data
    for parent in parents:
        target = target[parent]
    if value is ...:
        del target[key]
    else:
        target[key] = value
    return data


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        (["schema"], 2, "Update freecad_mbd"),
        (["schema"], "1", "schema '1' is unknown"),
        (["joints"], ..., "key 'joints' is missing"),
        (["gravty"], [0, 0, 1], "'gravty' is unknown. Did you mean 'gravity'"),
        (["gravity"], [0, 1], "gravity must be three numbers"),
        (["bodies"], {}, "bodies must be a list"),
        (["bodies", 1, "mass"], -1, "Body 'rod': mass must be at least 0"),
        (["bodies", 1, "mass"], float("nan"), "Body 'rod': mass must be a finite number"),
        (["bodies", 1, "mass"], "2 kg", "Body 'rod': mass must be a number in kg.*plain number"),
        (["bodies", 1, "mass"], ..., "Body 'rod': the key 'mass' is missing"),
        (["bodies", 1, "inertia"], [[1, 0, 0], [0, -1, 0], [0, 0, 1]], "Body 'rod': inertia has a negative"),
        (["bodies", 1, "inertia"], [[1, 0.5, 0], [0, 1, 0], [0, 0, 1]], "symmetric"),
        (["bodies", 1, "name"], "slider", "2 bodies are named 'slider'"),
        (["joints", 1, "type"], "revolut", "Joint 'pin'.*Did you mean 'revolute'"),
        (["joints", 1, "axis"], [0, 0, 0], "Joint 'pin': axis must not be zero"),
        (
            ["joints", 1, "bodies"],
            ["slider", "road"],
            "Joint 'pin': there is no body 'road'. Did you mean 'rod'",
        ),
        (["joints", 1, "bodies"], ["rod", "rod"], "to itself"),
        (["joints", 0, "friction", "kinetic"], 0.5, "Joint 'guide': friction.*kinetic .* above static"),
        (["joints", 0, "friction", "mu"], 0.5, "Joint 'guide': friction.*'mu' is unknown"),
        (["joints", 0, "drive"], {"position": "60 rpm * t"}, "Joint 'guide'.*drive"),
        (["joints", 0, "drive"], {"position": "__import__('os')"}, "Joint 'guide'.*drive"),
        (["joints", 0, "limits"], {"min": 1, "max": 0}, "Joint 'guide'.*Swap"),
    ],
)
def test_bad_files_name_the_object_and_the_remedy(path, value, message, tmp_path):
    data = edited(json.loads((FIXTURES / "falling-rod-v1.json").read_text()), path, value)
    (tmp_path / "bad.json").write_text(json.dumps(data))
    with pytest.raises(mbd.InputError, match=message):
        mbd.load(tmp_path / "bad.json")


@pytest.mark.parametrize(
    "content", [b"", b'{"schema": 1,', b"\xff\xfe\x00", b"[" * 100_000, b"[]", b'{"a": 1, "a": 2}']
)
def test_damaged_files_are_refused(content, tmp_path):
    (tmp_path / "bad.json").write_bytes(content)
    with pytest.raises(mbd.InputError, match=r"bad\.json"):
        mbd.load(tmp_path / "bad.json")


def test_a_byte_order_mark_is_accepted(tmp_path):
    (tmp_path / "marked.json").write_bytes(b"\xef\xbb\xbf" + (FIXTURES / "falling-rod-v1.json").read_bytes())
    assert mbd.load(tmp_path / "marked.json") == mbd.load(FIXTURES / "falling-rod-v1.json")


def test_a_python_function_is_not_saved_and_the_old_file_stays(tmp_path):
    mbd.save(falling_rod(), tmp_path / "model.json")
    model = falling_rod().replace(forces=[mbd.Effort("kick", joint="pin", effort=lambda t: t)])
    with pytest.raises(mbd.InputError, match=r"'kick'.*Python function"):
        mbd.save(model, tmp_path / "model.json")
    assert mbd.load(tmp_path / "model.json") == falling_rod()
    assert [path.name for path in tmp_path.iterdir()] == ["model.json"]


def test_a_drive_must_say_which_freedom():
    with pytest.raises(mbd.InputError, match="which freedom the drive is for: slide, turn"):
        mbd.Cylindrical("sleeve", bodies=("ground", "a"), point=ORIGIN, axis=Z, drive=mbd.Drive(velocity=1))


def test_forces_without_names_get_them():
    torques = [mbd.Torque(name, body="a", vector=Z) for name in ("", "torque1", "")]
    model = mbd.Model(bodies=[block("a", 1)], joints=[pin("pin", "ground", "a")], forces=torques)
    assert [force.name for force in model.forces] == ["torque2", "torque1", "torque3"]


def test_a_number_in_place_of_a_record_is_told_what_to_write():
    with pytest.raises(mbd.InputError, match=r"'pin': friction must be Friction\(\.\.\.\), .* 'static'"):
        mbd.Revolute("pin", bodies=("ground", "rod"), point=ORIGIN, axis=Z, friction=0.2)
