"""Read one constraint of a statement as facts about the input's variables.

Each rule takes the phrases that it understands out of the text. A constraint is understood only if
nothing but names and filler words is left. The length of a string S is the variable `len_S`.
"""

import re
from collections.abc import Iterator
from string import ascii_lowercase, ascii_uppercase, digits

from verify.drafting.comparisons import comparisons
from verify.drafting.layout import InputFact, Observed, Shape, walk

_FILLER = re.compile(
    r"(?i)\b(a|an|the|and|or|is|are|in|of|for|each|all|every|any|it|its|that|with|so|then|over|"
    r"except|given|inputs?|values?|integers?|numbers?|elements?|pairs?|pairwise|satisf\w+|inclusive|i-th|"
    r"consist\w*|contain\w*|only|strings?|characters?|letters?|english|latin|one|either|graph|"
    r"undirected|edges|forms?|guaranteed|test|cases?|quer(y|ies)|events?|types?( \d)?|first|"
    r"second|third|next|following|lines?|single|two|three|four|space-separated|sequence|array)\b"
    r"|(?<=graph )G\b"
)
_ALPHABETS = {r"lower[ -]?case": ascii_lowercase, r"upper[ -]?case": ascii_uppercase}
_ALPHABETS |= {r"(digits from )?`1` (through|to) `9`": digits[1:], "digits": digits, "binary": "01"}
_GRAPHS = {
    "tree": r"\btree\b",
    "directed": r"\bdirected\b",
    "connected": r"\bconnected\b|(can|possible to) (travel|get) (between|from) (any|every) [^.]*",
    "simple": r"\bsimple\b|(has |are )?no (multi\S*( edges)?|self-loops)( n?or \S+( edges)?)?",
}
_INDEX = r"(?<![\w\[,])\(?[ijk]p?(?:, ?[ijk]p?)*\)?(?![\w\[])"
# Text that only says which indices are meant, such as "1 <= i <= N" or "if i != j".
_QUANTIFIER = rf"\d( <=? {_INDEX})+ <=? [\w\[\]^*+ -]+|([Ii]f )?{_INDEX} != {_INDEX}( implies)?"
_ITEM = r"\b(\w+)\[[^\]]*\]"
_RUN = (
    rf"{_ITEM}(?: ?(?:<=?|[,+]) ?\1\[\w+(?:,\w+)?\])* ?(<=?|[,+]) \.\.\.[ ,<=+]*(?:and )?\1\[.*?\]"
)
_TUPLE = r"[({]? ?(?:\b\w+\[[^\]]*\](?:, ?)?){1,6} ?[)}]?"
_UNEQUAL = rf"(?:{_TUPLE} != (?=[({{ ]*\w+\[(?:j|ip|i,k)\]){_TUPLE}(?:or )?)+"
_ORDINALS = ["first", "second", "third"]
_NEEDED_QUERY = re.compile(
    rf"There is at least one \w+ of (?:type (\d)|the ({'|'.join(_ORDINALS)}) (?:type|kind))\.?"
)
_PERMUTATION = r"permutations?( of \(?1,[ 2,.]*\w\)?)?( \(i\.e\..*)?|1,[ 2,.]*\w exactly once"
_AT_MOST = r"(?:at most|(?:does not|doesn't|not) exceed)"
_NUMBER = r"(-?\d(?:[\d()^*+ -]*[\d)])?[A-Z]?|[A-Za-z](?:_\w)?)(?![\w(^])"
_MAX_LENGTH = 400  # A longer constraint is only quoted, since the patterns may take cubic time.


class ConstraintReader:
    def __init__(self, shape: Shape, observed: Observed) -> None:
        # For each variable, the formulas whose product says how often it occurs.
        self._counts = {v.name: [*(r.count for r in around), v.count] for v, around in walk(shape)}
        self._names = [*self._counts, *(f"len_{name}" for name in self._counts)]
        self._name = rf"\b(?:{'|'.join(self._names)})\b"
        self._sizes = " ".join(map(" ".join, self._counts.values())).split()
        self._observed, self._text = observed, ""

    def read(self, constraint: str) -> tuple[list[InputFact], bool]:
        """Return the facts that no sample contradicts, and whether they are all that it says."""
        if len(constraint) > _MAX_LENGTH:
            return [], False
        self._text = re.sub(r"\b[aA] (?!and|are|has|con)(?=[a-z]{3})", "", constraint)
        if needed := _NEEDED_QUERY.fullmatch(constraint):
            kind = needed[1] or str(_ORDINALS.index(needed[2]) + 1)
            return [InputFact("query", (kind,), constraint)], True
        options = {c for words, chars in _ALPHABETS.items() if self._take(words) for c in chars}
        options |= {literal[1] for literal in self._take(r"`([!-_a-~]+)`")}
        for listed in self._take(r"\bin \{[\d, ]+\}|\bis (\d+,? )+or \d+"):
            options |= {*re.findall("[0-9]+", listed[0])}
        self._take(_QUANTIFIER.replace("k", "" if "k" in self._counts else "k"))
        self._take(r"\(?(Here, )?\|\w\| (is|denotes) the length of [^)]*\)?")
        found = [*self._lists(), *self._properties(), *self._phrases(sorted(options))]
        compared, rest = comparisons(self._text, [*self._names, "i"])
        rest = _FILLER.sub("", re.sub(self._name, "", rest))
        if re.search(r"(?i)\b(if|not|no|none|when|exists?|there|least|sum)\b", rest):
            return [], False  # Such a word may change the meaning of the phrases that were read.
        facts = [InputFact(kind, tuple(terms), constraint) for kind, *terms in found + compared]
        kept = list(filter(self._observed.allows, facts))
        return kept, kept == facts and not re.search(r"[\w<>=`]", rest)

    def _take(self, pattern: str) -> list[re.Match[str]]:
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
        return ", ".join("len_" * bool(bar) + name for name in names) or item[0]

    def _lists(self) -> Iterator[tuple[str, ...]]:
        """Read the facts that compare the items of a list, and then resolve all the names."""
        for run in [*self._take(rf"{_ITEM} (<=?) \1\[i\+1\]"), *re.finditer(_RUN, self._text)]:
            yield from [("sorted", run[1])] * ("<" in run[2])
            yield from [("distinct", run[1])] * (run[2] == "<")
        self._text = re.sub(_RUN, lambda run: "sum of " * (run[2] == "+") + run[1], self._text)
        for match in (unequal := self._take(_UNEQUAL)):
            yield "distinct", *self._subjects(match[0])
            yield from [("simple",)] * ("{" in match[0] or len(unequal) > 1)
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
        if lists and self._take(r"\b(distinct|different|unique)\b"):
            is_tuple = re.search(rf"\({self._name}, ?{self._name}\)", self._text)
            yield from [("distinct", *lists)] if is_tuple else (("distinct", n) for n in lists)
            self._text += " from each other" * (len(lists) > 1 and not is_tuple)  # Stays unread.
        if lists and self._take(_PERMUTATION):
            for name in lists:
                count = self._counts[name][-1] or self._counts[name][-2]
                yield from (("distinct", name), ("<=", "1", name), ("<=", name, count))

    def _phrases(self, options: list[str]) -> Iterator[tuple[str, ...]]:
        """Read an alphabet, and rewrite the bounds that are given in words as comparisons."""
        total = rf"(?:sum of|total)[a-z ]*? \(?({self._name})[^<=;*^]*?(?:<=|{_AT_MOST}) {_NUMBER}"
        for match in self._take(total):  # Share the sum equally, as in n <= 200000 / t.
            counts = filter(None, self._counts[match[1].removeprefix("len_")])
            term = "len_" * ("length" in match[0]) + match[1]
            self._text += f" ; {term} <= ({') / ('.join([match[2], *counts])})"
        prefix = "len_" * ("length" in self._text)
        ranges = self._take(rf"(?:between|from|(?<=length)) {_NUMBER} (?:and|to) {_NUMBER}")
        bounds = [f"{match[1]} <= @ <= {match[2]}" for match in ranges]
        bounds += [f"@ <= {match[1]}" for match in self._take(rf"{_AT_MOST} {_NUMBER}")]
        at_least = self._take(rf"(?:at least|greater than or equal to) {_NUMBER}")
        bounds += [f"{match[1]} <= @" for match in at_least]
        bounds += [f"@ = {match[1]}" for match in self._take(rf"lengths? {_NUMBER}")]
        bounds += ["1 <= @" for _ in self._take("non-?empty|positive")]
        self._take("lengths?" if bounds else "$")
        subjects = self._subjects(re.sub(r"\([^()]*[<>].*?\)", "", self._text))
        terms = ", ".join(prefix + name for name in subjects) or "?"
        self._text += "".join(f" ; {bound.replace('@', terms)}" for bound in bounds)
        if options:
            self._take(r"= +;")
            yield from (("options", name, *options) for name in subjects if name not in self._sizes)
            self._text += "" if subjects else " `"
