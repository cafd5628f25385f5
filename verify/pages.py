"""Render HTML reports from Jinja templates. A page is self-contained, and its text is escaped."""

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

_TEMPLATES = Environment(
    loader=PackageLoader("verify", "."),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
)


def fragment(template: str, **values: object) -> Markup:
    """Render a template to HTML. `template` is a path relative to the `verify` package."""
    return Markup(_TEMPLATES.get_template(template).render(values))


def page(template: str, **values: object) -> bytes:
    return fragment(template, **values).encode(errors="backslashreplace")
