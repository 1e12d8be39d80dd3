"""The sections of a report that show diagrams and equations, if the model is small enough for it."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import numpy as np

from ..errors import Cancelled, InputError, SolveError
from ..model import Model
from ..results.solid_contacts import contacts_of
from ..units.formatting import DisplayUnits
from .derivation_html import TOO_LONG, length_of, naming_of, write_equations, write_finding, write_roadmap
from .design_details import Design
from .html_writer import NOTE, HtmlWriter

if TYPE_CHECKING:
    from ..results.result import Result

# The most bodies for which each part is worked out, and the most free bodies that are drawn.
MOST_COUNTED, MOST_DRAWN, MOST_IN_ROADMAP, MOST_FREE_BODIES = 60, 20, 6, 4
LONGEST_LATEX = 12_000  # characters of all equations: about three pages
EQUAL = 1e-6  # relative: forces as close as this count as equally great
TIME_LIMIT = 20.0  # s of processor time for a derivation

Poll = Callable[[], None]  # raises Cancelled if the user has cancelled


def diagrams(
    html: HtmlWriter, model: Model, result: Result, design: Design, units: DisplayUnits, poll: Poll
) -> None:
    from ..analysis.planarity.planarity_analysis import planarity
    from ..diagrams.free_body.free_body_analysis import free_body
    from ..diagrams.interactions.interaction_count import interactions
    from ..diagrams.roadmap.roadmap_analysis import roadmap

    run = result if len(result.time) else None
    count = len(model.bodies)
    if count <= MOST_COUNTED:
        with _part(html, "Planar or not", poll):
            write_finding(html, planarity(model, run))
        with _part(html, "Interactions at the start", poll):
            write_finding(html, interactions(model, run), is_drawn=count <= MOST_DRAWN)
    else:
        html.text(f"With {count} bodies, the model is too large for a diagram of interactions.")
    if count <= MOST_IN_ROADMAP:
        with _part(html, "Roadmap at the start", poll) as progress:
            effort = next((name for name in interactions(model, run).names if ".effort" in name), None)
            write_roadmap(html, roadmap(model, effort, run, **naming_of(design.choices), progress=progress))
    if run is not None:
        instant, bodies = _most_loaded(model, run)
        for body in bodies:
            with _part(html, f"Free body: {body}, at {instant:.6g} s", poll):
                outlines = {body: design.meshes[body]} if body in design.meshes else None
                write_finding(html, free_body(model, run, body, instant, outlines=outlines, units=units))
        chosen = f" These are the {len(bodies)} most loaded of {count} bodies." if len(bodies) < count else ""
        html.text(
            f"Free bodies are shown at the sample with the greatest joint or contact force.{chosen}", NOTE
        )


def _most_loaded(model: Model, result: Result) -> tuple[float, list[str]]:
    """The time of the greatest force between bodies, and the few bodies that bear most then."""
    channels = {f"{joint.name}.force": joint.bodies for joint in model.joints}
    channels |= {f"{own.name}.normal": (own.body, own.other) for own in contacts_of(model, result)}
    forces = {name: np.nan_to_num(result[name]) for name in channels if name in result}
    greatest = np.max([np.zeros(len(result.time)), *forces.values()], axis=0)
    index = int(np.argmax(greatest >= (1 - EQUAL) * greatest.max()))  # the first, of equal ones
    borne = {body.name: 0.0 for body in model.bodies}
    for name, values in forces.items():
        for body in borne.keys() & channels[name]:
            borne[body] += values[index]
    chosen = sorted(borne, key=lambda body: -borne[body])[:MOST_FREE_BODIES]
    return float(result.time[index]), [body for body in borne if body in chosen]


def equations(html: HtmlWriter, model: Model, choices: Mapping[str, Any], poll: Poll) -> None:
    from ..symbolic.equations import equations as derive

    with _part(html, "", poll) as progress:
        found = derive(model, **choices, lenient=True, progress=progress).to_json()
        if sum(map(length_of, found["sections"][:2])) > LONGEST_LATEX:  # the energies, and Lagrange's own
            raise InputError(TOO_LONG)
        found["warnings"] = [text for text in found["warnings"] if text not in model.warnings]
        write_equations(html, found, LONGEST_LATEX, lambda share: poll())


@contextmanager
def _part(html: HtmlWriter, title: str, poll: Poll) -> Iterator[Callable[[float, str], None]]:
    """A part that may be refused or take too long; a sentence then says so. Yields its progress callback."""
    deadline = time.process_time() + TIME_LIMIT

    def progress(share: float, text: str) -> None:
        poll()
        if time.process_time() > deadline:
            raise InputError(f"Deriving it takes more than {TIME_LIMIT:g} s.")

    poll()
    if title:
        html.heading(title)
    try:
        yield progress
    except Cancelled:
        raise
    except (InputError, SolveError) as error:
        html.text(f"Left out. {error}")
