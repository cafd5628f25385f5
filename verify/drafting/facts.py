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
    r"inclusive|kind|both|holds|file)\b|(?<=graph )G\b|^ ?G(?= is)"
)
_ALPHABETS = {
    r"lower[ -]?case": ascii_lowercase,
    r"upper[ -]?case": ascii_uppercase,
    r"(digits from )?`1` (through|to) `9`": digits[1:],
    "digits": digits,
    "binary": "01",
}
_NONE = r"((([Tt]here )?(has|are) )?no|does not contain)"
_LOOPS = r"(?:multi\S*( edges)?|parallel edges|(self-)?loops)"
_ANY_ROUTE = (
    r"(?:(?:[Yy]ou |[Oo]ne )?can|possible to) (?:travel|get|reach) "
    r"(?:between (?:any|every) (?:two|pair of) \w+"
    r"|(?:from )?(?:any|every) \w+ (?:from|to) (?:any|every)(?: other)?(?: \w+)??)"
    r"(?: (?:by )?(?:using|via|along) (?:some |the |these )?\w+)?\.?$"
)
# Wordings for a graph, and the properties that they state.
_GRAPHS = {
    r"\btree\b": ["tree"],
    r"\bdirected\b": ["directed"],
    r"\bconnected\b": ["connected"],
    _ANY_ROUTE: ["connected", "reachable"],
    r"\bsimple\b": ["simple"],
    rf"{_NONE} {_LOOPS}( (n?or|and no) {_LOOPS})?": ["simple"],
    r"\b[Nn]o \w+ (connects|joins) (an? )?\w+ (to|with) itself": ["simple"],
    r"[Tt]here is at most one \w+ between (each|any|every) (pair of|two) \w+": ["simple"],
}
# What an adjective says about each of the integers that follow it.
_ADJECTIVES = {
    "even": ("condition", "@ % 2 == 0", "@"),
    "odd": ("condition", "@ % 2 == 1", "@"),
    "non-?zero": ("!=", "@", "0"),
    "non-?negative": ("<=", "0", "@"),
    "positive": ("<=", "1", "@"),
}
_ORDERS = {
    "non-?decreasing": ["sorted"],
    "non-?increasing": ["sorted", "reversed"],
    "(strictly )?(increasing|ascending)": ["sorted", "distinct"],
    "(strictly )?(decreasing|descending)": ["sorted", "reversed", "distinct"],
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
_AT_MOST = r"(?:at most|(?:do(?:es)? not|doesn't|not) exceed)"
_NUMBER = r"(-?\d(?:[\d()^*+ -]*[\d)])?[A-Z]?|[A-Za-z](?:_\w)?)(?![\w(^])"
# Bounds in words, and the comparisons that they mean. @ stands for the sentence's variables.
_BOUNDS = {
    rf"(?:between|from|(?<=length)) {_NUMBER} (?:and|to) {_NUMBER}": r"\1 <= @ <= \2",
    rf"{_AT_MOST} {_NUMBER}": r"@ <= \1",
    rf"(?:at least|greater than or equal to) {_NUMBER}": r"\1 <= @",
    rf"lengths? {_NUMBER}": r"@ = \1",
    "non-?empty|positive": "1 <= @",
}
# After these words, a number counts something else, as in "at most 12 decimals".
_UNIT = re.compile(r" (?!character|letter)([a-z]{3,}s|decimal|distinct|different)\b")
_MAX_LENGTH = 400  # A longer constraint is only quoted, since the patterns may take cubic time.


class ConstraintReader:
    def __init__(self, shape: Shape, observed: Observed) -> None:
        # For each variable, the formulas whose product says how often it occurs.
        self._counts = {v.name: [*(r.count for r in around), v.count] for v, around in walk(shape)}
        self._names = [*self._counts, *(f"len_{name}" for name in self._counts)]
        self._name = rf"\b(?:{'|'.join(self._names)})\b"
        self._group = rf"{self._name}(?:(?:, ?|,? and ){self._name})*"
        self._sizes = " ".join(map(" ".join, self._counts.values())).split()
        self._shape, self._observed, self._text = shape, observed, ""
        self._bounds: list[str] = []  # The comparisons that the text gives in words.

    def read(self, constraint: str, origin: str) -> tuple[list[InputFact], bool]:
        """Return the facts that no sample contradicts, and whether they are all that it says."""
        if len(constraint) > _MAX_LENGTH:
            return [], False
        # The end of a run may be fixed, as in `1 = A[1] < ... < A[K] <= N`.
        text = re.sub(r"^(\w+) = (\w+\[\d\]) <(.*)", r"\1 <= \2 <\3;\2 = \1", constraint)
        text = re.sub(r"(\.\.\. <=? (\w+\[\w\])) = (\w+)$", r"\1 <= \3;\2 = \3", text)
        # Of two ways to say the same thing, it is enough to understand one.
        wordings = re.split(r"\(?(?:That is|In other words)[,:][- ]*", text)
        readings = [[self._clause(c, origin) for c in way.split(";")] for way in wordings]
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
        found = [*self._lists(), *self._adjectives(), *self._properties()]
        found += self._phrases(sorted(options))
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

    def _adjectives(self) -> Iterator[tuple[str, ...]]:
        """Read phrases such as "an odd integer n" and "three distinct integers a, b, c"."""
        integers = rf"(?= +(?:[a-z-]+ +)?(?:integer|number)s? ({self._group}))"
        for adjective, fact in _ADJECTIVES.items():
            for match in re.finditer(pattern := rf"(?<![-\w]){adjective}{integers}", self._text):
                for name in self._subjects(match[1]):
                    yield tuple(term.replace("@", name) for term in fact)
            self._text = re.sub(pattern, "", self._text)
        for match in self._take(rf"\b(?:two|three|four) (?:distinct|different){integers}"):
            self._text += "" if len(names := self._subjects(match[1])) > 1 else " unread"
            yield from (("!=", a, b) for a, b in combinations(names, 2))

    def _properties(self) -> Iterator[tuple[str, ...]]:
        yield from ((kind,) for words in _GRAPHS if self._take(words) for kind in _GRAPHS[words])
        runs = [name for name, counts in self._counts.items() if counts[-1]]
        if len(runs) == 1:  # A sentence with no name in it can only be about this list.
            once = r"^Each (value|element|number) (appears|occurs) (only|at most) once\.?$"
            self._text = re.sub(once, f"{runs[0]} distinct", self._text)
        names = [name for name in self._subjects(self._text) if name not in self._sizes]
        lists = [name for name in names if any(self._counts[name])]
        for order, kinds in _ORDERS.items():
            if lists and self._take(rf"(sorted in )?(?<![-\w]){order}( order)?"):
                yield from ((kind, name) for name in lists for kind in kinds)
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

    def _total(self, match: re.Match[str]) -> str:
        """Share a limit on a sum equally, as in n + m <= 200000 / t."""
        bounds, rest = [], match["rest"]
        for summed in re.split(r",? and the sum of ", match["sums"]):
            # "The sum of n and m" may mean n + m or each of them. The first reading meets both.
            formula = re.sub(r",? and |, ?", " + ", summed)
            if "length" in match[0]:
                formula = re.sub(self._name, lambda n: f"len_{self._subjects(n[0])[0]}", formula)
            counts, *others = {(*filter(None, self._counts[n]),) for n in self._subjects(summed)}
            if others or set(self._subjects(rest)) - set(counts):
                return match[0]
            share = f"({') / ('.join([match['limit'], *counts])})"
            bounds.append(f"{formula} <= {share}")
            if counts and "+" in formula:  # Leave room for the next term, in every test case.
                bounds.append(f"{formula.split('+')[0]} < {share}")
        self._bounds += bounds
        return f"{re.sub('lengths?', '', match['what'])} ; {rest} ; "

    def _phrases(self, options: list[str]) -> Iterator[tuple[str, ...]]:
        """Read an alphabet, and rewrite the bounds that are given in words as comparisons."""
        sums = rf"{self._name}(?:(?: ?[+*,] ?|,? and (?:the sum of )?){self._name})*"
        self._bounds = []
        self._text = re.sub(
            rf"(?:sum of|total)(?P<what>[a-z ]*?) \(?(?P<sums>{sums})(?P<rest>[^-+/<=;*^]*?)"
            rf"(?:<=|{_AT_MOST}) (?P<limit>{_NUMBER})",
            self._total,
            self._text,
        )
        same = r"(?:The lengths of )?(\w) and (\w) (?:are equal|have the same length)"
        if "length" in self._text:
            self._text = re.sub(same, r"len_\1 = len_\2", self._text)
        prefix = "len_" if re.search(r"length|\d (character|letter)s", self._text) else ""
        subjects = self._subjects(re.sub(r"\([^()]*[<>].*?\)", "", self._text))
        is_list = not subjects or any(self._counts[name][-1] for name in subjects)
        if prefix and is_list and re.search("sequence|array", self._text):
            return  # The length of a list is given by the format, and is not that of its items.
        if re.search(rf"\bfirst {self._name}", self._text):
            self._text += " unread"  # "The first k letters" are only a part of the alphabet.
        self._bounds += self._in_words(prefix)
        subjects = self._subjects(re.sub(r"\([^()]*[<>].*?\)", "", self._text))
        self._text += "".join(f" ; {bound}" for bound in self._bounds)
        if options:
            self._take(r"= +;")
            yield from (("options", name, *options) for name in subjects if name not in self._sizes)
            self._text += "" if subjects else " `"  # An alphabet of no variable stays unread.

    def _in_words(self, prefix: str) -> Iterator[str]:
        """Take out each bound in words, and apply it to the last variables that come before it."""
        found = []
        for words, form in _BOUNDS.items():
            for match in re.finditer(words, self._text):
                start, end = match.span()
                if form == "1 <= @" or not _UNIT.match(self._text, end):
                    found.append((start, match.expand(form)))
                    self._text = self._text[:start] + ";".ljust(end - start) + self._text[end:]
        text = re.sub(r"\([^()]*[<>].*?\)", lambda aside: " " * len(aside[0]), self._text)
        for start, bound in found:
            groups = re.findall(self._group, text[:start])[::-1] or re.findall(self._group, text)
            groups = groups if re.search(r"\b(both|all)\b", text[:start]) else groups[:1]
            terms = ", ".join(prefix + name for name in self._subjects(" ".join(groups)))
            yield bound.replace("@", terms or "?")
        if found:
            self._take("lengths?")
