"""The model file: a Model as JSON."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Callable
from typing import Any

from ..errors import InputError
from ..files import PathLike, replacing
from .model import Model

SCHEMA = 1
# MIGRATIONS[n] changes the JSON of schema n into that of schema n + 1. A new key with a default needs none.
MIGRATIONS: dict[int, Callable[[dict[str, Any]], dict[str, Any]]] = {}
MOST_BYTES = 100_000_000
_TOO_LARGE = f"larger than the limit of {MOST_BYTES // 10**6} MB. Shorten its tables, or simplify its solids."

# The keys that describe a benchmark problem. They are accepted and not used.
DESCRIPTIVE_KEYS = frozenset(
    {
        "title",
        "description",
        "kind",
        "degrees_of_freedom",
        "redundant_constraints",
        "reference",
        "reference_accuracy",
        "targets",
        "published_criterion",
        "source",
    }
)


def model_to_json(model: Model) -> dict[str, Any]:
    return {"schema": SCHEMA, "bodies": [], "joints": []} | model.to_json()


def model_from_json(data: object) -> Model:
    if not isinstance(data, dict):
        raise InputError("A model file holds one JSON object with the keys schema, bodies and joints.")
    for key in ("schema", "bodies", "joints"):
        if key not in data:
            raise InputError(f"The key '{key}' is missing. A model file needs schema, bodies and joints.")
    schema = data["schema"]
    if type(schema) is not int or schema < 1:
        raise InputError(f'The schema {schema!r:.60} is unknown. Write "schema": {SCHEMA}.')
    if schema > SCHEMA:
        raise InputError(f"Its schema is {schema}, and this version reads {SCHEMA}. Update freecad_mbd.")
    for step in range(schema, SCHEMA):
        data = MIGRATIONS.get(step, dict)(data)
    return Model.from_json({k: v for k, v in data.items() if k != "schema" and k not in DESCRIPTIVE_KEYS})


def read_model(path: PathLike) -> Model:
    try:
        with open(path, "rb") as file:
            data = file.read(MOST_BYTES + 1)
        if len(data) > MOST_BYTES:
            raise InputError(f"It is {_TOO_LARGE}")
        return model_from_json(json.loads(data, object_pairs_hook=_without_repeats))
    except OSError as error:
        raise InputError(f"Cannot read '{path}': {error.strerror}. Check the path.") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"'{path}' is not valid JSON: {error}. Mend it, or save it again.") from None


def write_model(model: Model, path: PathLike) -> None:
    text = _one_element_a_line(model_to_json(model))
    if len(text.encode()) > MOST_BYTES:
        raise InputError(f"The model cannot be saved, since its file would be {_TOO_LARGE}")
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8")


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    for key, count in Counter(key for key, _ in pairs).items():
        if count > 1:
            raise InputError(f"The key '{key}' stands twice in one object. Remove one.")
    return dict(pairs)


def _one_element_a_line(data: dict[str, Any]) -> str:
    def text(value: object) -> str:
        return json.dumps(value, ensure_ascii=False)

    def entry(value: object) -> str:
        if isinstance(value, list) and value and isinstance(value[0], dict | str):
            return "[\n" + ",\n".join(f"    {text(item)}" for item in value) + "\n  ]"
        return text(value)

    return "{\n" + ",\n".join(f"  {text(key)}: {entry(value)}" for key, value in data.items()) + "\n}\n"
