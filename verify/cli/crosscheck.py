"""Fuzz fxx's HDU 5945 solvers against each other, networkx, Z3 and a numpy table."""

from argparse import ArgumentParser, Namespace

from verify import cli
from verify.cli import options
from verify.cli.output import emit, progress_bar
from verify.hdu5945.crosscheck import Crosscheck, crosscheck
from verify.text import columns, counted

EXAMPLE = "fxx crosscheck --seconds 30 --seed 7"


def add_arguments(parser: ArgumentParser) -> None:
    options.add_seconds(parser, "how many seconds to search", 10, may_be_endless=False)
    options.add_seed(parser)
    options.add_json(parser)


def run(args: Namespace) -> int:
    with progress_bar() as progress:
        result = crosscheck(args.seconds, args.seed, progress)
    clash = result.disagreement
    data = {
        "seed": args.seed,
        "cases": sum(result.sources.values()),
        "pairs": result.pairs,
        "sources": result.sources,
        "sweep_seconds": round(result.sweep_seconds, 3),
        "undecided": result.undecided,
        "disagreement": clash
        and {"case": clash.case._asdict(), "answers": clash.answers, "found_by": clash.found_by},
    }
    emit(args.json, data, _describe(result, args.seed))
    if clash:
        return cli.FAULT
    return cli.UNDECIDED if result.undecided else cli.NO_FAULT


def _describe(result: Crosscheck, seed: int) -> list[str]:
    pairs = [(pair, f"{count:>12,}") for pair, count in result.pairs.items()]
    lines = ["Cases of HDU 5945 compared by each pair of methods:", *columns(pairs, "  ")]
    if clash := result.disagreement:
        return [
            *lines,
            f"DISAGREEMENT on X k t = {clash.case} (seed {seed}; {clash.found_by}, then shrunk):",
            *columns([(name, str(answer)) for name, answer in clash.answers.items()], "  "),
        ]
    swept, from_hypothesis = result.sources["sweeps"], result.sources["hypothesis"]
    drawn = sum(result.sources.values()) - swept - from_hypothesis
    lines.append(
        f"No disagreement (seed {seed}): {drawn:,} cases from fxx's generators, "
        f"{from_hypothesis:,} from Hypothesis, {swept:,} from sweeps over X."
    )
    if result.undecided:
        lines.append(f"UNDECIDED: Z3 gave up on {counted(result.undecided, 'more case')}.")
    return lines
