"""The option that changes the bounds. It is apart from the others, which `solve` loads."""

from argparse import ArgumentParser, Namespace

from verify.hdu5945 import bounds
from verify.hdu5945.bounds import Bounds


def add_argument(parser: ArgumentParser, default: str = "the statement's") -> None:
    parser.add_argument(
        "--bounds",
        action="append",
        metavar="COND",
        help=f"narrow or widen the bounds, as in 'X<=1e9,t<=10' (default: {default})",
    )


def given(args: Namespace) -> Bounds | None:
    texts = getattr(args, "bounds", None)
    return None if texts is None else bounds.parse_condition(",".join(texts))
