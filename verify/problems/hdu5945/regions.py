"""Say where a solution fails, from its answers to many cases. Pure: it runs nothing."""

from collections.abc import Callable, Mapping

from fast.intervals import fewest_moves
from reference.problem import Case

# For each case that was run, the answer given, or None if the solution gave none.
Answers = Mapping[Case, int | None]

# Of those that hold of all failures, a corner is told, or else the rarest.
_CONDITIONS: dict[str, Callable[[int, int, int], bool]] = {
    "X = 1": lambda x, k, t: x == 1,
    "t = 0": lambda x, k, t: t == 0,
    "k = 1": lambda x, k, t: k == 1,
    "k > X": lambda x, k, t: k > x,
    "k = 1 or k > X": lambda x, k, t: k == 1 or k > x,
    "t = 1": lambda x, k, t: t == 1,
    "k = 2": lambda x, k, t: k == 2,
    "k = X": lambda x, k, t: k == x,
    "k = t": lambda x, k, t: k == t,
    "k divides X": lambda x, k, t: x % k == 0,
    "t >= X - 1": lambda x, k, t: t >= x - 1,
    "t < k": lambda x, k, t: t < k,
    "t >= k": lambda x, k, t: t >= k,
    "1 < k <= X": lambda x, k, t: 1 < k <= x,
}
CORNERS = ("X = 1", "t = 0", "k = 1", "k > X")
ELSEWHERE = ("small", "large")
_SMALL = 1000
# A pattern is told only if chance would give it less often than this.
_CHANCE = 1e-3
_ENOUGH = 3


def corner(case: Case) -> str:
    """The part of the problem that a case lies in. Solutions tend to go wrong part by part."""
    special = (name for name in CORNERS if _CONDITIONS[name](*case))
    return next(special, ELSEWHERE[case.x > _SMALL])


def wrong(answers: Answers) -> dict[Case, int | None]:
    return {case: said for case, said in answers.items() if said != fewest_moves(*case)}


def describe(answers: Answers, simplest: Case) -> list[str]:
    failing = wrong(answers)
    if not failing:
        return []
    patterns = [
        *_only_when(answers, failing),
        *_from(answers, failing, simplest),
        *_by_how_much(failing),
    ]
    told = f": {', '.join(patterns)}" if patterns else ""
    tried = f"Of {len(answers):,} cases tried, to X = {max(answers).x}"
    return [f"{tried}, it fails {len(failing):,}{told}."]


def _only_when(answers: Answers, failing: Answers) -> list[str]:
    shares = {
        name: sum(holds(*case) for case in answers) / len(answers)
        for name, holds in _CONDITIONS.items()
        if all(holds(*case) for case in failing)
    }
    name = min(shares, key=lambda each: (each not in CORNERS, shares[each]), default=None)
    is_telling = name and len(failing) > 1 and shares[name] ** len(failing) < _CHANCE
    return [f"only when {name}"] if is_telling else []


def _from(answers: Answers, failing: Answers, simplest: Case) -> list[str]:
    found = []
    for column, name in enumerate("Xkt"):
        values = {case[column] for case in failing}
        share = sum(case[column] >= min(values) for case in answers) / len(answers)
        if len(failing) < _ENOUGH or min(values) != simplest[column]:
            continue  # Only the shrinker looks for the very edge.
        if len(values) == 1 and min(values) > 2:
            found.append(f"only with {name} = {min(values)}")
        elif min(values) > 20 and share ** len(failing) < _CHANCE:
            found.append(f"from {name} = {min(values)} up")
    return found


def _by_how_much(failing: Answers) -> list[str]:
    errors = [said - fewest_moves(*case) for case, said in failing.items() if said is not None]
    if len(errors) < max(_ENOUGH, len(failing)):
        return []
    if len(set(errors)) > 1 and len(set(failing.values())) == 1:
        return [f"always with the answer {next(iter(failing.values()))}"]
    if min(errors) < 0 < max(errors):
        return []
    amount = f"{abs(errors[0])} " if len(set(errors)) == 1 else ""
    return [f"always {amount}too {'many' if errors[0] > 0 else 'few'}"]
