"""Fuzz the built-in solvers against each other and against networkx, Z3 and the numpy table."""

from argparse import ArgumentParser, Namespace

from verify import cli
from verify.cli import options
from verify.cli.output import emit, progress_bar
from verify.hdu5945.crosscheck import Crosscheck, crosscheck
from verify.text import columns, counted

EXAMPLE = "fxx crosscheck --seconds 30 --seed 7"


def add_arguments(parser: ArgumentParser) -> None:
    options.add_seconds(parser)
    options.add_seed(parser)
    options.add_json(parser)


def run(args: Namespace) -> int:
    with progress_bar() as progress:
        result = crosscheck(args.seconds, args.seed, progress)
    found = result.disagreement
    data = {
        "seed": args.seed,
        "cases": sum(result.sources.values()),
        "pairs": result.pairs,
        "sources": result.sources,
        "sweep_seconds": round(result.sweep_seconds, 3),
        "undecided": result.undecided,
        "disagreement": found
        and {"case": found.case._asdict(), "answers": found.answers, "found_by": found.found_by},
    }
    emit(args.json, data, _describe(result, args.seed))
    if found:
        return cli.FAULT
    return cli.UNDECIDED if result.undecided else cli.HOLDS


def _describe(result: Crosscheck, seed: int) -> list[str]:
    pairs = [(pair, f"{count:>12,}") for pair, count in result.pairs.items()]
    lines = ["Cases compared, by pair:", *columns(pairs, "  ")]
    if found := result.disagreement:
        return [
            *lines,
            f"DISAGREEMENT on X k t = {found.case} (seed {seed}; {found.found_by}, then shrunk):",
            *columns([(name, str(answer)) for name, answer in found.answers.items()], "  "),
        ]
    swept, guessed = result.sources["sweeps"], result.sources["hypothesis"]
    drawn = sum(result.sources.values()) - swept - guessed
    lines.append(
        f"No disagreement (seed {seed}): {drawn:,} cases from the families, {guessed:,} from "
        f"Hypothesis, {swept:,} in sweeps."
    )
    if result.undecided:
        lines.append(f"UNDECIDED: Z3 gave up on {counted(result.undecided, 'more case')}.")
    return lines
