"""Tables as people save them."""

import random

import pytest

from freecad_mbd.errors import InputError
from freecad_mbd.model.laws import Table

CLEAN = "time [s],force [N]\n0,0\n0.5,1250.5\n1,-2400.75\n2,13100\n"
GERMAN = "Zeit (s);Kraft (N)\n0;0\n0,5;1250,5\n1;-2400,75\n2;13100\n"
EXPECTED = Table([0, 0.5, 1, 2], [0, 1250.5, -2400.75, 13100], x_unit="s", y_unit="N")
BODY = CLEAN.partition("\n")[2]


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "load.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return Table.from_csv(path, **options)

    return read


SAME = {
    "clean": CLEAN,
    "semicolons and decimal commas": GERMAN,
    "tabs and decimal commas": GERMAN.replace(";", "\t"),
    "spaces and decimal commas": GERMAN.replace(";", "  "),
    "spaces": "# " + CLEAN.replace(",", " "),
    "bars": "|time [s]|force [N]|\n|---|---|\n" + "".join(f"|{r.replace(',', '|')}|\n" for r in BODY.split()),
    "quoted decimal commas": "".join(f'"{row}"\n'.replace(";", '","') for row in GERMAN.splitlines()),
    "separator line": "sep=;\n" + GERMAN,
    "titles": "Press test 12, run 3\nRate,100\nOperator,none\n\n" + CLEAN,
    "blank rows": "\n" + GERMAN.replace("\n", "\n;\n \n"),
    "old line ends": CLEAN.replace("\n", "\r"),
    "mark": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 with no mark": CLEAN.encode("utf-16-be"),
    "cp1252": ("Prüfung bei 20 °C\n" + GERMAN).encode("cp1252"),
    "row of units": "time,force\ns,N\n" + BODY,
    "row of words": "time [s],force [N]\nelapsed since start,as applied\n" + BODY,
    "heading on two lines": '"time\n[s]","force\n[N]"\n' + BODY,
    "suffixes": "time_s,force_N\n" + BODY,
    "in and slash": "time in s,F(t) / N\n" + BODY,
    "capitals": "TIME (S),FORCE (N)\n" + BODY,
    "units in cells": "0,0\n0.5 s,1250.5 N\n1000 ms,-2400.75N\n2 s,13.1 kN\n",
    "thousands commas": CLEAN.replace("1250.5", '"1,250.5"').replace("13100", '"13,100"'),
    "thousands points": GERMAN.replace("1250", "1.250").replace("13100", "13.100"),
    "thousands spaces": GERMAN.replace("1250", "1\u202f250").replace("13100", "13'100"),
    "other minus signs": CLEAN.replace("-", "\u2212"),
    "minus in brackets": CLEAN.replace("-2400.75", "(2400.75)"),
    "exponents": GERMAN.replace("13100", "1,31E+04"),
    "full width": CLEAN.replace("2", "\uff12").replace("[", "\uff3b"),
    "totals and notes": CLEAN + "Total,11949.75\nEnd of data\n",
    "heading repeated": CLEAN.replace("\n1,", "\ntime [s],force [N]\n# resumed\n1,"),
    "row repeated": CLEAN + "2,13100\n",
    "falling": "time [s],force [N]\n" + "\n".join(BODY.split()[::-1]),
    "columns swapped": "\n".join(",".join(row.split(",")[::-1]) for row in CLEAN.splitlines()),
    "index and notes": "\n".join(f"{i or ''},{row},ok" for i, row in enumerate(CLEAN.splitlines())),
}


@pytest.mark.parametrize("form", SAME)
def test_same_table(read, form):
    assert read(SAME[form]) == EXPECTED


def test_columns_are_chosen_by_heading_or_number(read):
    text = "n;Speed (1/min);Current (A);Torque (N·m)\n1;0;9;2,5\n2;3000;1;0\n"
    expected = Table([0, 3000], [2.5, 0], of="velocity", x_unit="rpm", y_unit="N·m")
    assert read(text, x="speed", y="Torque (N·m)") == read(text, x=2, y=4) == expected
    assert read(text, y="torque", of="velocity") == expected
    with pytest.raises(InputError, match=r"4 columns of numbers.*Choose x and y"):
        read(text)
    with pytest.raises(InputError, match="Did you mean 'Torque"):
        read(text, x="speed", y="Torqe (Nm)")


def test_a_doubtful_mark_is_asked_for(read):
    text = "0;0\n1;1.250\n"
    with pytest.raises(InputError, match=r"line 2, column 2, '1.250' may mean 1.25 or 1250. Give decimal"):
        read(text)
    assert read(text, decimal=".").y == read(text.replace(";", ",")).y == (0, 1.25)
    assert read(text, decimal=",").y == (0, 1250)


def test_spaces_between_numbers_that_all_have_decimal_commas(read):
    assert read("0,5 1,25\n1,5 2,75\n") == Table([0.5, 1.5], [1.25, 2.75])


def test_other_spellings_of_units(read):
    table = read("Winkel in Grad;Moment (ft-lb)\n0;1\n90;2\n")
    assert (table.of, table.x_unit, table.y_unit) == ("position", "deg", "lbf ft")


@pytest.mark.parametrize(
    ("heading", "unit"),
    [
        *((f"angle{end}", "°") for end in ("°", " °", " <°>", "_°")),
        *((name, "deg") for name in ("angleDeg", "angledeg", "ANGLEDEG", "crankDeg", "phi-deg", "phi: deg")),
        *((name, "kN") for name in ("forcekN", "ForceKN", "force.kN", "F=kN", "force_kN (filtered)")),
        *((name, "mm/s") for name in ("mm/s", "v mm per s", "speed_mm_s")),
        ("torqueNmm", "Nmm"),
        ("xmm", "mm"),
        *(("Revolutions", "revolutions"), ("Load cN", "cN"), ('Stroke"', "in"), ("hoek graden", "deg")),
        ('"Сила, кН"', "kN"),
        *((name, "") for name in ("forces", "torqueIn", "loadMin", "force in spring", "bar 2", "Höhe", "φ")),
    ],
)
def test_a_unit_in_a_heading_is_understood(read, heading, unit):
    table = read(f"timeMs,{heading}\n0,0\n1000,90\n")
    assert (table.x_unit, table.y_unit, table.y) == ("ms", unit, (0, 90))


@pytest.mark.parametrize(
    "head",
    [
        *(f"t,{name}" for name in ("deg_angle", "angle_deg_2", "kN force", "force [kN", "forceKnRaw")),
        *(f"t,{name}" for name in ("force in tonnes", "angle_gon", "load_klbs", "force [t]", "beamNm")),
        *(f"t,{name}" for name in ("Load t", "encoder counts", '"Сила, тс"')),
        *(f"t,{name}" for name in ("force x1000 [N]", "F [N] * 10^3", "angle ?", "angle \ufffd", "angle ø")),
        "time [ms];angle [deg]",
        "time_ms angle_deg",
        "All forces in kN\ntime,force",
        "# Units: s, mm\nt,x",
        "time,force\n[s],[kN]\nelapsed time,applied force\nlogger one,logger two",
    ],
)
def test_a_unit_that_cannot_be_placed_is_never_taken_for_si(read, head):
    with pytest.raises(InputError, match=r"Head that column with a name and a unit.* or give [xy]_unit"):
        read(f"{head}\n0,0\n1,90\n")
    assert read(f"{head}\n0,0\n1,90\n", x_unit="s", y_unit="kN").y_unit == "kN"


@pytest.mark.parametrize("head", ["TOA5,rig 2\nt,F\ns,kN\nSmp,Avg", "s,kN\ntime,force"])
def test_the_row_of_units_need_not_be_the_last(read, head):
    assert read(f"{head}\n0,0\n1,5\n") == Table([0, 1], [0, 5], x_unit="s", y_unit="kN")


@pytest.mark.parametrize(
    "head", ["Zeit;T", "Zeit;Weg s", "Zeit;F_s", "Zeit;F_G", "t;F_m", "Zeit;Hub h", "T;F"]
)
def test_a_symbol_in_a_heading_is_no_time(read, head):
    assert read(f"{head}\n0;0\n1;20\n2;30\n") == Table([0, 1, 2], [0, 20, 30])


def test_a_lone_heading_gives_its_unit(read):
    assert read(",angle [deg]\n0,0\n1,90\n").y_unit == "deg"


def test_settings_and_rules_above_a_table_are_no_units_or_errors(read):
    text = "########\n## Test 4 at 50 mm/s\nSpeed [rpm],600\nt,F\n0,0\n####\n1,90\n"
    assert read(text) == Table([0, 1], [0, 90])


@pytest.mark.parametrize("separator", ",;\t ")
@pytest.mark.parametrize("place", [1, 2, 4])
@pytest.mark.parametrize(
    "row",
    ["####,500", "####,####", "#REF!,#REF!", "#N/A,#N/A", "#NV,5", "#¡REF!,5", "Err:502,Err:502", "NaN,NaN"],
)
def test_a_row_of_errors_is_never_dropped(read, row, place, separator):
    lines = ["t [s],F [N]", "0,0", "1,10", "3,5"]
    lines.insert(place, row)
    with pytest.raises(InputError, match=f"line {place + 1}.*is not a number"):
        read("\n".join(lines).replace(",", separator))


def test_a_column_of_errors_is_not_passed_over(read):
    with pytest.raises(InputError, match="3 columns"):
        read("t,force,stroke\n0,#REF!,0\n1,#REF!,5\n")


def test_a_symbol_is_not_a_unit(read):
    assert read("t,s\n0,0\n1,2\n") == read("t,force_min\n0,0\n1,2\n") == Table([0, 1], [0, 2])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "at least two lines"),
        (b"PK\x03\x04\x14\x00\x06\x00\x08\x08\x21\x43\x41\x42\x43\x44\x45\x46", "save it as CSV"),
        (CLEAN.replace("0,0", "about 0,0"), "line 2, column 'time .s.', 'about 0' is not a number"),
        (CLEAN.replace("0,0", "0 x,0 y"), "line 2.*'0 x' is not a number"),
        (BODY.replace("0,0", "O,0"), "line 1, column 1, 'O' is not a number"),
        (CLEAN.replace("2,13", "two,13"), "line 5.*'two' is not a number"),
        (CLEAN.replace("1250.5", "#DIV/0!"), "line 3.*'#DIV/0!' is not a number"),
        (CLEAN.replace("0.5,", "#N/A,"), "line 3.*'#N/A' is not a number"),
        (CLEAN.replace("1250.5", "1250.5 1"), "line 3.*is not a number"),
        (CLEAN.replace("1250.5", ""), "line 3.*is empty"),
        (CLEAN.replace("1250.5", "1,250.5"), "line 3 has a number, '250.5', beyond the last column"),
        (GERMAN.replace(";", ","), "line 3 has a number.*semicolons"),
        (GERMAN.replace("1250,5", "1250.5"), "line 3.*'1250.5' is not a number with the decimal mark ','"),
        (CLEAN.replace("0.5,", "5,"), "line 4.*'1' is out of order"),
        (CLEAN.replace("0.5,", "1,"), "line 4.*comes twice"),
        (CLEAN.replace("1250.5", "3 mm"), "line 3.*does not fit the column's unit, N"),
        (CLEAN.replace("1250.5", "1e400"), "line 3.*too large"),
        (CLEAN.replace("1250.5", '"1250.5'), "line 3 has a quote"),
        (CLEAN.replace("[N]", "[Knt]"), "'Knt' in the heading of column 2 is not a known unit"),
        (BODY.replace("1250.5", "1250.5 kN"), "line 3.*has no unit"),
        ("time [s] applied force [kN]\n" + BODY.replace(",", " "), "more headings than"),
    ],
)
def test_refusal(read, content, message):
    with pytest.raises(InputError, match=f"Table '.*load.csv': .*{message}"):
        read(content)


def test_a_stated_unit_must_agree_with_the_heading(read):
    assert read(BODY, x_unit="s", y_unit="N") == read(CLEAN, y_unit="N") == EXPECTED
    with pytest.raises(InputError, match="says N, but y_unit is kN"):
        read(CLEAN, y_unit="kN")


def test_a_missing_file(tmp_path):
    with pytest.raises(InputError, match="cannot be read"):
        Table.from_csv(tmp_path / "absent.csv")


def test_cells_of_a_spreadsheet():
    rows = [["Cam"], [], [None, "'angle", "lift"], ["", "=0 deg", "=1.125 mm"], [None, "=90 deg", "2 mm"]]
    assert Table.from_rows(rows) == Table([0, 90], [1.125, 2], of="position", x_unit="deg", y_unit="mm")
    assert Table.from_rows([[-1e-7, "0,5"], [1.125, 2]]) == Table([-1e-7, 1.125], [0.5, 2])
    with pytest.raises(InputError, match="Table 'Cam': in row 3, column 2"):
        Table.from_rows([[0, 1], [1, 2], [2, float("nan")]], name="Cam")


@pytest.mark.slow
def test_any_file_gives_a_table_or_an_input_error(read):
    rng = random.Random(2)
    pieces = [bytes([code]) for code in b"\n\n,,;;\t \"'.-e019#[]()s%\0\xff"] + [b"", b"1e999", b"km^9"]
    accepted = 0
    for _ in range(1500):
        content = rng.choice(list(SAME.values()))
        data = bytearray(content if isinstance(content, bytes) else content.encode())
        for _ in range(rng.randint(1, 6)):
            place = rng.randrange(len(data) + 1)
            data[place : place + rng.choice([0, 1, 1, 9])] = rng.choice(pieces)
        try:
            accepted += len(read(bytes(data), **rng.choice([{}, {}, {"x": 1, "y": 2}])).x) >= 2
        except InputError as error:
            assert str(error).startswith("Table '")
    assert accepted > 100


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le", "utf-16-be"])
def test_degrees_stay_degrees_in_short_and_long_files(read, encoding):
    chance = random.Random(encoding)
    for _ in range(40):
        angles = [
            round(chance.uniform(-99, 99), chance.randint(0, 2)) for _ in range(chance.choice([2, 3, 400]))
        ]
        heading, unit = chance.choice([("t [s];angle [°]\n", ""), ("durée [s];angle°\n", ""), ("", "°")])
        text = heading + "".join(f"{row};{angle}{unit}\n" for row, angle in enumerate(angles))
        if encoding != "cp1252" and chance.random() < 0.5:
            text = text.replace("-", "\u2212")
        table = read(text.replace("\n", chance.choice(["\n", "\r\n"])).encode(encoding))
        assert (list(table.y), table.y_unit) in [(angles, "°"), (angles, "deg")]
