"""Fill a page. Every text goes through its template, which escapes it."""

from collections.abc import Mapping

import jinja2

from etchdsl.diagnostics import Place, counted, printable
from etchdsl.playtest.wording import percent, plain, roughly, unfilled


def render(name: str, context: Mapping[str, object]) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    for helper in (percent, plain, counted, roughly, unfilled):
        environment.filters[helper.__name__] = helper
    environment.filters["at"] = _at
    lines = environment.get_template(name).render(context).split("\n")
    return "".join(f"{line.strip()}\n" for line in lines if line.strip())


def _at(place: Place) -> str:
    file = place.file.rpartition("/")[2]
    return f"{file}, {place.cell}" if place.cell else f"{file}:{place.line}"
