"""Fill the templates. They escape all text, and take only fxx's own pictures as markup."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from verify.cli.report import grade_text, story_text
from verify.cli.report.text import printable, show_path
from verify.hdu5945 import pictures
from verify.hdu5945.explain import Explanation, tell
from verify.hdu5945.survey import Map

_TEMPLATES = Environment(
    loader=PackageLoader(__name__.rpartition(".")[0]),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
)


def of_story(story: Explanation) -> bytes:
    return _render("explain.html", title=story_text.headline(story), **_told(story))


def of_stress(title: str, report: list[str], source: str, chart: Map | None, cases: int) -> bytes:
    """`cases` is how many the failing input has."""
    numbered = (f"{n:4}  {line}" for n, line in enumerate(source.rstrip().split("\n"), 1) if source)
    texts = {"title": title, "report": "\n".join(report), "source": "\n".join(numbered)}
    values: dict[str, object] = {name: printable(text) for name, text in texts.items()}
    if chart:
        story = tell(chart.centre)
        values |= _told(story) | {"centre": str(chart.centre), "answer": story.answer}
    drawn = chart and pictures.of_map(chart)
    return _render("stress.html", map=drawn, needs_several=cases > 1, **values)


def of_grades(report: grade_text.Report) -> bytes:
    return _render(
        "grade.html",
        title="fxx grade",
        summary=map(printable, report.summary()),
        headings=grade_text.HEADINGS,
        rows=report.rows(),
        sections=[(heading, printable("\n".join(body))) for heading, body in report.sections()],
    )


def _told(story: Explanation) -> dict[str, object]:
    return {
        "idea": story_text.IDEA,
        "path": show_path(story.case.x, story.path),
        "greedy": story_text.greedy_words(story),
        "greedy_path": story.greedy.astray and show_path(story.case.x, story.greedy.path),
        "levels": pictures.of_levels(story),
        "layers": pictures.of_layers(story),
        "to_scale": story.case.x <= pictures.TO_SCALE,
    }


def _render(template: str, **values: object) -> bytes:
    return _TEMPLATES.get_template(template).render(values).encode(errors="backslashreplace")
