"""Read one constraint of a statement as facts about the input's variables.

Each rule takes the phrases that it understands out of the text. A constraint is understood only if
nothing but names and filler words is left. The length of a string S is the variable `len_S`.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations
from string import ascii_lowercase, ascii_uppercase, digits

from verify.drafting.comparisons import comparisons
from verify.drafting.conditions import condition
from verify.drafting.layout import InputFact, Observed, Shape, walk

_FILLER = re.compile(
    r"(?i)\b(a|an|the|and|or|is|are|in|of|for|each|all|every|any|it|its|that|with|so|then|over|"
    r"except|given|inputs?|values?|integers?|numbers?|elements?|pairs?|pairwise|satisf\w+|i-th|"
    r"consist\w*|contain\w*|only|strings?|characters?|letters?|english|latin|one|either|graph|"
    r"undirected|edges|forms?|guaranteed|test|cases?|quer(y|ies)|events?|types?( \d)?|first|"
    r"second|third|next|following|lines?|single|two|three|four|space-separated|sequence|array|"
    r"inclusive|kind|both|holds)\b|(?<=graph )G\b|^ ?G(?= is)"
)
_ALPHABETS = {
    r"lower[ -]?case": ascii_lowercase,
    r"upper[ -]?case": ascii_uppercase,
    r"(digits from )?`1` (through|to) `9`": digits[1:],
    "digits": digits,
    "binary": "01",
}
_GRAPHS = {
    "tree": r"\btree\b",
    "directed": r"\bdirected\b",
    "connected": r"\bconnected\b|(can|possible to) (travel|get) (between|from) (any|every) [^.]*",
    "simple": r"\bsimple\b|(has |are )?no (multi\S*( edges)?|self-loops)( n?or \S+( edges)?)?",
}
_INDEX = r"(?<![\w\[,])\(?[ijk]p?(?:, ?[ijk]p?)*\)?(?![\w\[])"
# Text that only says which indices are meant, such as "1 <= i <= N" or "if i != j".
_QUANTIFIER = (
    rf"\d( <=? {_INDEX})+ <=? [\w\[\]^*+ -]+|([Ii]f )?{_INDEX} != {_INDEX}( implies)?|"
    rf"{_INDEX} ?= ?1, ?(2, )?\.\.\. , ?\w"
)
_ITEM = r"\b(\w+)\[[^\]]*\]"
# A run such as `A[1] < A[2] < ... < A[N]`. Its groups are the name and the sign.
_RUN = rf"{_ITEM}(?:[ ,<=+]+\1\[[\w,]+\])* ?(<=?|[,+]) \.\.\.[ ,<=+]*(?:and )?\1\[.*?\]"
_TUPLE = r"[({]? ?(?:\b\w+\[[^\]]*\](?:, ?)?){1,6} ?[)}]?"
# `A[i] != A[j]`, or the same with tuples. Both sides start with the same name.
_UNEQUAL = rf"(?:(?=[({{ ]*(\w+)){_TUPLE} != (?=[({{ ]*\1\[(?:j|ip|i,k)\]){_TUPLE}(?:or )?)+"
_ORDINALS = ["first", "second", "third"]
_NEEDED_QUERY = re.compile(
    rf"There (?:is at least one|exists a) \w+ (?:of|in) "
    rf"(?:type (\d)|the ({'|'.join(_ORDINALS)}) (?:type|kind|format))\.?"
)
_PERMUTATION = r"permutations?( of \(?1,[ 2,.]*\w\)?)?( \(i\.e\..*)?|1,[ 2,.]*\w exactly once"
_AT_MOST = r"(?:at most|(?:does not|doesn't|not) exceed)"
_NUMBER = r"(-?\d(?:[\d()^*+ -]*[\d)])?[A-Z]?|[A-Za-z](?:_\w)?)(?![\w(^])"
# Bounds in words, and the comparisons that they mean. @ stands for the sentence's variables.
_BOUNDS = {
    rf"(?:between|from|(?<=length)) {_NUMBER} (?:and|to) {_NUMBER}": r"\1 <= @ <= \2",
    rf"{_AT_MOST} {_NUMBER}": r"@ <= \1",
    rf"(?:at least|greater than or equal to) {_NUMBER}": r"\1 <= @",
    rf"lengths? {_NUMBER}": r"@ = \1",
    "non-?empty|positive": "1 <= @",
}
_MAX_LENGTH = 400  # A longer constraint is only quoted, since the patterns may take cubic time.


class ConstraintReader:
    def __init__(self, shape: Shape, observed: Observed) -> None:
        # For each variable, the formulas whose product says how often it occurs.
        self._counts = {v.name: [*(r.count for r in around), v.count] for v, around in walk(shape)}
        self._names = [*self._counts, *(f"len_{name}" for name in self._counts)]
        self._name = rf"\b(?:{'|'.join(self._names)})\b"
        self._sizes = " ".join(map(" ".join, self._counts.values())).split()
        self._shape, self._observed, self._text = shape, observed, ""

    def read(self, constraint: str) -> tuple[list[InputFact], bool]:
        """Return the facts that no sample contradicts, and whether they are all that it says."""
        if len(constraint) > _MAX_LENGTH:
            return [], False
        # The end of a run may be fixed, as in `1 = A[1] < ... < A[K] <= N`.
        text = re.sub(r"^(\w+) = (\w+\[\d\]) <(.*)", r"\1 <= \2 <\3;\2 = \1", constraint)
        text = re.sub(r"(\.\.\. <=? (\w+\[\w\])) = (\w+)$", r"\1 <= \3;\2 = \3", text)
        # Of two ways to say the same thing, it is enough to understand one.
        wordings = re.split(r"\(?(?:That is|In other words)[,:][- ]*", text)
        readings = [[self._clause(c, constraint) for c in way.split(";")] for way in wordings]
        for clauses in readings:
            if all(is_understood for _, is_understood in clauses):
                return [fact for facts, _ in clauses for fact in facts], True
        return [fact for facts, _ in readings[0] for fact in facts], False

    def _clause(self, text: str, origin: str) -> tuple[list[InputFact], bool]:
        """Read a clause with the rules below, or else as a general condition."""
        text = re.sub(r"^[- ]*(Here, )?[Ii]t is guaranteed that |^- | is guaranteed", "", text)
        found, rest = self._rules(text)
        facts = [InputFact(kind, tuple(terms), origin) for kind, *terms in found]
        kept = list(filter(self._observed.allows, facts))
        if kept == facts and not re.search(r"[\w<>=`]", rest):
            return kept, True
        with suppress(ValueError):
            if self._observed.allows(fact := condition(text, origin, self._shape, self._observed)):
                return [fact, *(bound for bound in kept if "<" in bound.kind)], True
        return kept, False

    def _rules(self, text: str) -> tuple[list[tuple[str, ...]], str]:
        """Return each fact as its kind and terms, and the text that was not understood."""
        if needed := _NEEDED_QUERY.fullmatch(text):
            return [("query", needed[1] or str(_ORDINALS.index(needed[2]) + 1))], ""
        self._text = re.sub(r"\b[aA] (?!and|are|has|con)(?=[a-z]{3})", "", text)
        options = {c for words, chars in _ALPHABETS.items() if self._take(words) for c in chars}
        options |= {literal[1] for literal in self._take(r"`([!-_a-~]+)`")}
        for listed in self._take(r"\bin ?\{[\d, ]+\}|\bis (\d+,? )+or \d+|(?<=\]) ?= ?\d(, ?\d)+"):
            options |= {*re.findall("[0-9]+", listed[0])}
        self._take(_QUANTIFIER.replace("k", "" if "k" in self._counts else "k"))
        self._take(r"\(?(Here, )?\|\w\| (is|denotes) the length of [^)]*\)?")
        found = [*self._lists(), *self._properties(), *self._phrases(sorted(options))]
        compared, rest = comparisons(self._text, [*self._names, "i"])
        rest = _FILLER.sub("", re.sub(self._name, "", rest))
        if re.search(r"(?i)\b(if|not|no|none|when|exists?|there|least|sum|such|exactly)\b", rest):
            return [], rest  # Such a word may change the meaning of the phrases that were read.
        return found + compared, rest

    def _take(self, pattern: str) -> list[re.Match[str]]:
        """Remove a pattern from the text, and return its matches."""
        matches = list(re.finditer(pattern, self._text))
        self._text = re.sub(pattern, " ; ", self._text)
        return matches

    def _subjects(self, text: str) -> list[str]:
        return [*dict.fromkeys(name.removeprefix("len_") for name in re.findall(self._name, text))]

    def _resolve(self, item: re.Match[str]) -> str:
        """Write A[i] as A, |S| as len_S, HW as H W, and x[i] as `x_1, x_2` if those exist."""
        bar, base, indices = item[1], item[2], (item[3] or "").split(",")
        fixed = "".join(index for index in indices if index not in "ijk")
        names = [n for n in self._counts if n in (f"{base}_{''.join(indices)}", f"{base}_{fixed}")]
        if not names and not fixed:
            names = [name for name in self._counts if re.fullmatch(rf"{base}(_\d?)?", name)]
        if not names and not fixed and base.isupper() and set(base) <= set(self._counts):
            return " ".join(base)
        return ", ".join(f"len_{name}" if bar else name for name in names) or item[0]

    def _lists(self) -> Iterator[tuple[str, ...]]:
        """Read the facts that compare the items of a list, and then resolve all the names."""
        for run in [*self._take(rf"{_ITEM} (<=?) \1\[i\+1\]"), *re.finditer(_RUN, self._text)]:
            if "<" in run[2]:
                yield "sorted", run[1]
            if run[2] == "<":
                yield "distinct", run[1]
        self._text = re.sub(_RUN, lambda run: "sum of " * (run[2] == "+") + run[1], self._text)
        for match in (unequal := self._take(_UNEQUAL)):
            yield "distinct", *self._subjects(match[0])
            if "{" in match[0] or len(unequal) > 1:
                yield ("simple",)
        if re.search(r"\[i\][-+*!<>= ]+\w+\[j\]", self._text):
            self._text = "unread"  # These rules compare only the items at the same index.
        item = r"(\| ?)?\b([A-Za-z]\w*)(?:\[([^\]]*)\])?(?(1) ?\|)"
        self._text = re.sub(item, self._resolve, self._text)
        # With no lower bound, |x| is an absolute value if the samples hold only numbers for x.
        bars = re.match(rf"((?:len_\w+[, ]+)+)<= {_NUMBER}", self._text)
        if bars and all(map(self._observed.has_numbers, self._subjects(bars[1]))):
            self._text = f"-({bars[2]}) <= {self._text.replace('len_', '')}"

    def _properties(self) -> Iterator[tuple[str, ...]]:
        yield from ((word,) for word, pattern in _GRAPHS.items() if self._take(pattern))
        names = [name for name in self._subjects(self._text) if name not in self._sizes]
        lists = [name for name in names if any(self._counts[name])]
        if lists and self._take(r"(strictly )?(?<![-\w])(increasing|ascending)( order)?"):
            yield from ((kind, name) for name in lists for kind in ("sorted", "distinct"))
        if lists and self._take("non-?decreasing( order)?"):
            yield from (("sorted", name) for name in lists)
        if names and self._take(r"\b(distinct|different|unique)\b"):
            if not lists and len(names) > 1:
                yield from (("!=", a, b) for a, b in combinations(names, 2))
            elif re.search(rf"\({self._name}(, ?{self._name})+\)", self._text):
                yield "distinct", *lists
            else:
                yield from (("distinct", name) for name in lists)
                self._text += "" if len(lists) == 1 else " from each other"  # This stays unread.
        if lists and self._take(_PERMUTATION):
            for name in lists:
                count = self._counts[name][-1] or self._counts[name][-2]
                yield from (("distinct", name), ("<=", "1", name), ("<=", name, count))

    def _phrases(self, options: list[str]) -> Iterator[tuple[str, ...]]:
        """Read an alphabet, and rewrite the bounds that are given in words as comparisons."""
        total = rf"(?:sum of|total)[a-z ]*? \(?({self._name})[^<=;*^]*?(?:<=|{_AT_MOST}) {_NUMBER}"
        for match in self._take(total):  # Share the sum equally, as in n <= 200000 / t.
            counts = filter(None, self._counts[match[1].removeprefix("len_")])
            term = f"len_{match[1]}" if "length" in match[0] else match[1]
            self._text += f" ; {term} <= ({') / ('.join([match[2], *counts])})"
        same = r"(?:The lengths of )?(\w) and (\w) (?:are equal|have the same length)"
        if "length" in self._text:
            self._text = re.sub(same, r"len_\1 = len_\2", self._text)
        prefix = "len_" if "length" in self._text else ""
        if prefix and re.search("sequence|array", self._text):
            return  # The length of a list is given by the format, and is not that of its items.
        bounds = [
            match.expand(form) for words, form in _BOUNDS.items() for match in self._take(words)
        ]
        if bounds:
            self._take("lengths?")
        subjects = self._subjects(re.sub(r"\([^()]*[<>].*?\)", "", self._text))
        terms = ", ".join(prefix + name for name in subjects) or "?"
        self._text += "".join(f" ; {bound.replace('@', terms)}" for bound in bounds)
        if options:
            self._take(r"= +;")
            yield from (("options", name, *options) for name in subjects if name not in self._sizes)
            self._text += "" if subjects else " `"  # An alphabet of no variable stays unread.
