"""Make wrong solutions from right ones, in which each `E(...)` marks an expression to edit."""

import re
from dataclasses import dataclass
from pathlib import Path
from random import Random

RIGHT = sorted(Path(__file__).with_name("right").glob("*.cpp"))
MAIN = """int main() {
    int cases;
    scanf("%d", &cases);
    while (cases--) {
        scanf("%d %d %d", &x, &k, &t);
        printf("%d\\n", solve());
    }
}
"""
_SITE = re.compile(r"\bE\(((?:[^()]|\((?:[^()]|\([^()]*\))*\))*)\)")
_EDITS = [
    (r" < ", [" <= "]),
    (r" <= ", [" < "]),
    (r" > ", [" >= "]),
    (r" >= ", [" > "]),
    (r" == ", [" <= ", " != "]),
    (r" [-+] [12]\b", [""]),
    (r"\b(?:\d+|[xktiuv]|lo|hi|best|cost|steps|head|tail)\b", ["({} + 1)", "({} - 1)"]),
    (r"\bq\.\w+\(\)", ["({} + 1)", "({} - 1)"]),
    (r"\bmin\b", ["max"]),
    (r"\bt\b", ["k"]),
    (r"\blo\b", ["hi"]),
    (r"\bhi\b", ["lo"]),
]
_RELATIONS = ["t == k", "t == k + 1", "t == k - 1", "t == 2 * k", "x % k == t", "x % k == 0"]
_RELATIONS += ["x % k == k - 1", "x / k == t", "x / k == k", "t > k", "t < k", "k > x / 2"]
_RELATIONS += ["x % (t + 1) == 0", "t % k == 0", "x / k > k", "t > x / k", "x == k + t"]


@dataclass(frozen=True)
class Mutant:
    name: str
    # All but `main`.
    solver: str
    # The part of its condition that is on the case alone.
    on_case: str
    # Whether that condition names one arbitrary value, which no small data can be expected to hold.
    arbitrary: bool


def mutant(number):
    random = Random(number)
    path = RIGHT[number % len(RIGHT)]
    source = path.read_text()
    state = source.splitlines()[0].split()[2:]
    kind = random.choice(["two edits", "case", "case", "state", "state", "both"])
    on_case = [case_condition(random) for _ in range({"case": 2, "both": 1}.get(kind, 0))]
    on_state = [
        _on(random, random.choice(state)) for _ in range({"state": 2, "both": 1}.get(kind, 0))
    ]
    atoms = (on_case + on_state)[: random.choice([1, 2, 2]) + (kind == "both")]
    condition = " && ".join(text for text, _ in atoms)
    sites = [site.start() for site in _SITE.finditer(source)]
    chosen = random.sample(sites, 1 if atoms else 2)

    def replaced(site):
        if site.start() not in chosen:
            return f"({site[1]})"
        edit = random.choice(_edits(site[1]))
        return f"({condition} ? ({edit}) : ({site[1]}))" if atoms else f"({edit})"

    known = " && ".join(text for text, _ in on_case[: len(atoms)]) or "true"
    solver = _SITE.sub(replaced, source)
    return Mutant(f"{path.stem}_{number}", solver, known, any(odd for _, odd in atoms))


def single_edits(path):
    """Every solver that one edit makes of this one, with no condition."""
    source = path.read_text()
    for site in _SITE.finditer(source):
        for edit in _edits(site[1]):
            edited = f"{source[: site.start()]}({edit}){source[site.end() :]}"
            yield _SITE.sub(r"(\1)", edited)


def _edits(expression):
    return [
        expression[: match.start()] + new.format(match[0]) + expression[match.end() :]
        for old, news in _EDITS
        for match in re.finditer(old, expression)
        for new in news
    ]


def case_condition(random):
    if random.random() < 0.3:
        return random.choice(_RELATIONS), False
    return _on(random, random.choice(["x", "x", "k", "k", "t", "t", "x / k", "x % k"]))


def _on(random, value):
    """A test of the value, and whether it singles out something arbitrary."""
    size, modulus = round(10 ** random.uniform(0.3, 5.7)), round(10 ** random.uniform(0.3, 3))
    small = round(10 ** random.uniform(0.3, 4))
    return random.choice(
        [
            (f"{value} > {size}", False),
            (f"{value} > {size}", False),
            (f"{value} > {size} && {value} < {2 * size}", False),
            (f"{value} == {small}", small > 10),
            (f"{value} % {modulus} == {random.randrange(modulus)}", modulus > 10),
        ]
    )
