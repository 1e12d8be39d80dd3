"""Seeded fuzzers. Each spoils a good input, uses it as a user would, and may raise only our own errors."""

import base64
import contextlib
import io
import json
import random
import re
import time
import warnings
import zipfile
from functools import cache
from pathlib import Path

import numpy as np
from mechanisms import PROBLEMS, block, falling_rod, pin
from robots import MESHES, meshed_arm

import freecad_mbd as mbd
from freecad_mbd import examples
from freecad_mbd.cli import main
from freecad_mbd.model.laws import as_expression, condition_expression, from_freecad_formula

FIXTURES = Path(__file__).parents[1] / "fixtures"
ACCEPTED, REFUSED, FAILED = "accepted", "refused", "failed with a reason"
ROBOT_WORDS = re.split(
    r"\|",
    "|0|-0|-1|1e-9|1e-300|1e9|1e300|inf|-inf|nan|1,5|99999999999999999999|${x}|&amp;|ground|energy|é|0 0 0|"
    "planar|floating|continuous|fixed|prismatic|capsule|%00|../..|package://|file:///",
)
RUN_SECONDS = 0.3  # after which a spoilt model's run is cancelled

WORDS = [
    "t",
    "time",
    "x",
    "v",
    "pi",
    "e",
    "+",
    "-",
    "*",
    "/",
    "^",
    "**",
    "(",
    ")",
    "(",
    ")",
    ",",
    ",",
    ".",
    "0",
    "1",
    "2",
    "0.5",
    "1e308",
    "1e-320",
    "1e999",
    "9e99",
    "sin",
    "cos",
    "tan",
    "asin",
    "exp",
    "log",
    "sqrt",
    "abs",
    "sign",
    "min",
    "max",
    "step",
    "if",
    "floor",
    "mod",
    "atan2",
    "mm",
    "m",
    "deg",
    "rad",
    "rpm",
    "N",
    "kg",
    "s",
    "Hz",
    "°",
    "µm",
    "²",
    "<",
    ">",
    "<=",
    "==",
    "and",
    "or",
    "not",
    "?",
    ":",
    ";",
    "[",
    "]",
    "'",
    '"',
    "\\",
    "%",
    "$",
    "__import__",
    "lambda",
    "a.b",
    "nan",
    "inf",
    "٣",
    "\x00",
    "\u202e",
    "\n",
]
FORMULAS = ("60 rpm * t", "5 mm * sin(2*pi*t)", "max(0, t - 1)^2 / 2", "sqrt(1 + t) * exp(-t) * 30 deg")
TABLES = (
    "time [s],lift [mm]\n0,0\n0.5,10\n1,15\n1.5,10\n2,0\n",
    'Hub\r\n\r\n"Zeit (s)";"Winkel (°)"\r\n0,0;0\r\n0,5;1.000,5\r\n1,0;90\r\n2;180\r\n',
    "# t y\n0 0\n1 2e-3\n2 4e-3\n3 1e-3\n",
)
CELLS = [
    "",
    " ",
    '"',
    "\t",
    ";",
    ",",
    ".",
    "\n",
    "\r",
    "\x00",
    "-",
    "e",
    "1e999",
    "nan",
    "#N/A",
    "[",
    "é",
    "9" * 400,
]
NUMBERS = [0, -1, 1, 2, 0.5, -0.0, 1e-9, 1e-300, 1e9, 1e30, 9e99, 1e308, 10**400, float("nan"), float("inf")]
OTHERS = [
    None,
    True,
    "",
    "ground",
    "1",
    "t",
    "1/0",
    "\ud800",
    "a\nb",
    "=1+1",
    [],
    [[]],
    {},
    [0, 0, 0],
    [1e-200] * 3,
]


def spoilt_text(chance, text, pieces):
    for _ in range(chance.randint(1, 4)):
        start = chance.randrange(len(text) + 1)
        end = min(len(text), start + chance.choice((0, 0, 1, 2, 8)))
        middle = chance.choice((chance.choice(pieces), "", text[start:end] * chance.choice((2, 300))))
        text = text[:start] + middle + text[end:]
    return text


def spoilt_bytes(chance, data):
    place, how = chance.randrange(len(data)), chance.randrange(3)
    rest = (b"", bytes([chance.randrange(256)]) + data[place + 1 :], data[place + chance.randint(1, 50) :])[
        how
    ]
    return data[:place] + rest


def places_in(data):
    for key, value in data.items() if isinstance(data, dict) else enumerate(data):
        yield data, key
        if isinstance(value, dict | list):
            yield from places_in(value)


def spoil_json(chance, data):
    for _ in range(chance.choice((1, 1, 2, 3))):
        places = list(places_in(data))
        if chance.random() < 0.6:
            places = [(parent, key) for parent, key in places if isinstance(parent[key], float)] or places
        (parent, key), (other, other_key), how = *chance.choices(places, k=2), chance.random()
        if isinstance(parent[key], int | float) and chance.random() < 0.8:
            parent[key] = chance.choice(NUMBERS)
        elif how < 0.1:
            del parent[key]
        elif how < 0.2:
            parent[key] = json.loads(json.dumps(other[other_key]))
        elif how < 0.25 and isinstance(parent, dict):
            parent[key + chance.choice("sx ")] = parent.pop(key)
        else:
            parent[key] = json.loads(json.dumps(chance.choice(OTHERS)))
    return data


def use_law(expression):
    for order in (expression, expression.derivative(), expression.derivative().derivative()):
        order(0.3)


def well_formed(chance, depth):
    if depth == 0:
        return chance.choice(("t", "t", "0", "1", "2.5", "pi", "1e300", "1e-300", "3 mm", "10 deg", "2 s"))
    a, b = (well_formed(chance, chance.randrange(depth)) for _ in range(2))
    function = chance.choice(("sin", "tan", "asin", "exp", "log", "sqrt", "abs", "sign", "floor", "-"))
    return chance.choice((f"({a} {chance.choice('+-*/^')} {b})", f"{function}({a})", f"max({a}, {b})"))


def formula(chance, folder):
    if (how := chance.random()) < 0.4:
        text = well_formed(chance, chance.randint(1, 8))
    elif how < 0.8:
        text = spoilt_text(chance, chance.choice(FORMULAS), WORDS)
    else:
        text = chance.choice(("", " ")).join(chance.choices(WORDS, k=chance.randint(1, 7)))
    use = chance.randrange(5)
    if use == 0:
        condition_expression(text, lambda name: "m")
    elif use == 1:
        use_law(as_expression(from_freecad_formula(text, "rad", 0.0), "rad"))
    else:
        use_law(as_expression(text, chance.choice(("rad", "m", None))))


def table(chance, folder):
    data = spoilt_text(chance, chance.choice(TABLES), CELLS).encode(
        chance.choice(("utf-8", "utf-16", "cp1252"))
    )
    (folder / "table.csv").write_bytes(spoilt_bytes(chance, data) if data and chance.random() < 0.2 else data)
    use_law(as_expression(mbd.Table.from_csv(folder / "table.csv"), None))


@cache
def good_models():
    """The benchmarks, and a small model round each element of the fixture."""
    keys = ("schema", "bodies", "joints", "forces", "contacts", "probes", "gravity")
    files = [json.loads(path.read_text("utf-8")) for path in sorted(PROBLEMS.glob("*.json"))]
    models = [{key: file[key] for key in keys if key in file} for file in files]
    whole = json.loads((FIXTURES / "model-v1.json").read_text("utf-8"))
    bodies = [block(name, 1, (1, 2, 3 + i)).to_json() for i, name in enumerate("ab")]
    base = {
        "schema": 1,
        "bodies": bodies,
        "gravity": [0, -9.81, 0],
        "joints": [pin("hub", "ground", "a").to_json()],
    }
    hinge = pin("revolute", "a", "b", (1, 2, 3)).to_json()
    models += [base | {"joints": [*base["joints"], joint]} for joint in whole["joints"]]
    for group in ("forces", "paths", "contacts"):
        models += [base | {"joints": [*base["joints"], hinge], group: [item]} for item in whole[group]]
    return [json.dumps(model) for model in models]


def spoilt_solids(chance):
    """The fixture with solids. Mostly one array of a shape has a wrong number or length, in sound base64."""
    model = json.loads((FIXTURES / "model-v1-solids.json").read_text("utf-8"))
    if chance.random() < 0.3:
        return spoil_json(chance, model)
    shape = chance.choice([solid["shape"] for solid in model["solids"] if isinstance(solid["shape"], dict)])
    holder = chance.choice([shape, shape, *shape.get("splines", ())])
    name = chance.choice([name for name, value in holder.items() if isinstance(value, str)])
    is_whole = name in ("triangles", "triangle_face", "face_kind", "face_sense", "edge_vertices")
    numbers = np.frombuffer(base64.b64decode(holder[name]), "<i4" if is_whole else "<f8").copy()
    wrong = (2, 3, 4, 8, 2**31 - 1, -(2**31)) if is_whole else (np.nan, np.inf, 1e300, 1e11, 1e-300, 0.011)
    if chance.random() < 0.2:
        numbers = np.resize(numbers, max(0, len(numbers) + chance.choice((-9, -6, -3, -1, 1, 2, 3, 6, 9))))
    else:
        start = chance.randrange(len(numbers))
        numbers[start : start + chance.choice((1, 1, 3, 1000))] = chance.choice((*wrong, 0, 1, -1))
    holder[name] = base64.b64encode(numbers.tobytes()).decode()
    return model


def model_file(chance, folder):
    text = chance.choice(good_models())
    if (share := chance.random()) < 0.05:
        (folder / "model.json").write_bytes(spoilt_bytes(chance, text.encode()))
    elif share > 0.85:
        (folder / "model.json").write_text(json.dumps(spoilt_solids(chance)), "utf-8")
    else:
        (folder / "model.json").write_text(json.dumps(spoil_json(chance, json.loads(text))), "utf-8")
    model = mbd.load(folder / "model.json")
    mbd.save(model, folder / "again.json")
    assert mbd.load(folder / "again.json") == model
    str(mbd.mobility(model))
    end = time.process_time() + RUN_SECONDS
    result = mbd.simulate(model, end=0.01, step=0.005, progress=lambda *_: time.process_time() > end)
    assert all(
        np.isfinite(result[name]).all() for name in result if name.endswith((".x", ".position", "force"))
    )
    result.to_csv(folder / "out.csv")


def robot(chance, folder):
    """A URDF file with a mesh, of which one or the other is spoilt."""
    name = chance.choice(sorted(MESHES))
    path = meshed_arm(folder, f"package://shop/meshes/{name}")
    target = path if chance.random() < 0.7 else folder / "shop" / "meshes" / name
    data = target.read_bytes()
    if chance.random() < 0.1 or name == target.name == "binary.stl":
        data = spoilt_bytes(chance, data)
    else:
        for _ in range(chance.randint(1, 3)):
            pattern = chance.choice([rb'(?<==")[^"]*', rb"-?[0-9][0-9.]*", rb"<\w[^<>]*/>", rb"\b[a-z]+\b"])
            if found := list(re.finditer(pattern, data)):
                old, other = chance.choice(found), chance.choice(found)[0]
                new = chance.choice([other, other, old[0] + other, chance.choice(ROBOT_WORDS).encode()])
                data = data[: old.start()] + new + data[old.end() :]
    target.write_bytes(data)
    collide = "all" if target != path or chance.random() < 0.3 else None
    model = mbd.load(path, floating=chance.random() < 0.3, collide=collide)
    mbd.save(model, folder / "again.json")
    assert mbd.load(folder / "again.json") == model
    model = model.replace(collisions=())  # contact has checks of its own, and a long first compilation
    str(mbd.mobility(model))
    end = time.process_time() + RUN_SECONDS
    result = mbd.simulate(model, end=0.01, step=0.005, progress=lambda *_: time.process_time() > end)
    assert all(np.isfinite(result[name]).all() for name in result if name.endswith((".x", ".position")))


@cache
def good_result():
    return mbd.simulate(falling_rod(tilt=0.2), end=0.1, step=0.05)


def result_file(chance, folder):
    path = folder / "result.npz"
    good_result().save(path)
    if chance.random() < 0.3:
        path.write_bytes(spoilt_bytes(chance, path.read_bytes()))
    else:
        with np.load(path) as archive:
            arrays = dict(archive)
        description = json.loads(arrays["description"].tobytes())
        if chance.random() < 0.15:
            name = chance.choice(("time", "table"))
            arrays[name] = chance.choice(
                (arrays[name].T, arrays[name].astype(str), arrays[name][0], np.nan * arrays[name])
            )
        else:
            key = chance.choice(list(description))
            description |= spoil_json(chance, {key: description.pop(key), "": [0] * 3})
        arrays["description"] = np.frombuffer(json.dumps(description).encode(), dtype=np.uint8)
        np.savez(path, **arrays)
    result = mbd.Result.load(path)
    str(result)
    result.displacements("rod")
    result.to_csv(folder / "out.csv")


def document(chance, folder):
    """One of the shipped examples, with a value of its XML or some bytes of one of its members changed."""
    with zipfile.ZipFile(
        examples.path(chance.choice(("falling-rod", "toggle-clamp", "hanging-plate")))
    ) as good:
        members = {name: good.read(name) for name in good.namelist()}
    if chance.random() < 0.2:
        name = chance.choice([name for name, data in members.items() if data])
        members[name] = spoilt_bytes(chance, members[name])
    else:
        text = members["Document.xml"].decode()
        for _ in range(chance.randint(1, 12)):
            found = chance.choice(list(re.finditer(r' (?:value\w?|[PQO]\w|file|sub)="([^"]*)"', text)))
            value = chance.choice(
                ("", "0", "-1", "7", "nan", "inf", "1e300", "true", "Assembly", "Study", "Face99")
            )
            text = text[: found.start(1)] + value + text[found.end(1) :]
        members["Document.xml"] = text.encode()
    with zipfile.ZipFile(folder / "spoilt.FCStd", "w", zipfile.ZIP_DEFLATED) as spoilt:
        for name, data in members.items():
            spoilt.writestr(name, data)
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()) as errors:
        status = main(["run", folder / "spoilt.FCStd", "--end", "0.001", "--step", "0.001"])
    if status:
        raise (mbd.InputError if status == 2 else mbd.SolveError)(errors.getvalue())


FUZZERS = {fuzzer.__name__: fuzzer for fuzzer in (formula, table, model_file, robot, result_file, document)}


def attempt(name, seed, folder):
    """The outcome of one case. Any other exception, or a warning of Python's, is a fault of ours."""
    with warnings.catch_warnings():
        warnings.simplefilter("error", RuntimeWarning)
        try:
            FUZZERS[name](random.Random(seed), folder)
        except mbd.InputError as error:
            assert str(error).strip()
            return REFUSED
        except mbd.SolveError:
            return FAILED
    return ACCEPTED
