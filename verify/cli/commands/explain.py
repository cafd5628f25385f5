"""Show why an answer is what it is: the levels, a best path, and where the greedy goes astray."""

from argparse import ArgumentParser, Namespace

from verify.cli import exits, options
from verify.cli.report.output import emit
from verify.cli.report.story_text import describe
from verify.hdu5945.explain import tell

EXAMPLE = "fxx explain 11 2 3 --html why.html"


def add_arguments(parser: ArgumentParser) -> None:
    options.add_case(parser)
    options.add_html(parser)


def run(args: Namespace) -> int:
    story = tell(options.case(args))
    emit(False, {}, describe(story))
    if args.html:
        from verify.cli.report.pages import page  # Its libraries take a while to load.

        args.html.write_bytes(page.of_story(story))
    return exits.HOLDS
