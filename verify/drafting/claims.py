"""Find the parts of a statement that may restrict the input.

An Input section in sentences is taken whole, less the wording that is known to restrict nothing.
An unknown word therefore reaches the constraint reader, and its sentence becomes a TODO.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from verify.drafting import prose
from verify.drafting.block import PROSE
from verify.drafting.statement import ProblemText

_NO_RULE = re.compile(
    r"(?i)((the|each|every|then|of|an?|input|file|is|are|all|in|multiple|several|one|two|three|"
    r"four|t|tests?|cases?|lines?|descriptions?|contains?|consists?|follows?|as|given|from|their|"
    r"standard|following|format|there|described|below)\b\W*)+|"
    r"all (the )?(input )?(values|numbers)( in (the )?input)? are integers\.|"
    # A permission, such as "The graph may have loops".
    r"(?!.*\b(assume|not?|only|most|least|but|and|if)\b)"
    r"([a-z ]* may (?!be )|(note that )?there may )[a-z -]*\."
)
_LAYOUT = re.compile(
    rf"{prose.ROWS.pattern}|{prose.LIST_LENGTH.pattern}|^{prose.QUERY.pattern}|"
    r"(?i:\b(then|this|follow(s|ed by)?|last|fourth|fifth|five|six|of (them|which)|where|has|"
    r"there (is|are)|separated by (a |single )*spaces?|respectively)\b)"
)
_WORDS = r"(?: (?!(?:and|which|that|is|are|such|in \w+ing)\b)[a-z-]{2,})+"
_SIZE = re.compile(rf"\bthe (?:number|length|size) of{_WORDS}")
# What the values mean. The phrase ends where another clause may start.
_MEANING = re.compile(
    rf"(?:{prose.MEANING.pattern}|describes? |(?<=`) *:)(?:[^,;]|, (?=(?:and )?the |respectively))*"
)
# The words that make such a phrase more than a name for the values.
_PROMISE = re.compile(
    r"[<>=`]|(?<![\[+-])\b\d|guarantee|distinct|different|unique|permutation|tree|connected|simple|"
    r"cycl|loops|exceed|sorted|order|creasing|scending|palindrom|binary|case [a-zA-Z]+ letters|"
    r"(?<!there )\b(is|are)\b(?! +(the|an?|and)\b| *[.,]?$)|\b(even|odd|prime|positive|negative|"
    r"no[tn]?|none|never|only|exactly|least|most|always|must|such|(?<!at )which|regular|valid|"
    r"balanced|convex|strictly)\b"
)
_ASSURANCE = re.compile(
    r"(?i)\b(guaranteed|input guarantees|(may|can) assume|is assured|is ensured)"
)
_PROPERTY = re.compile(
    r"\b(distinct|permutation|tree|connected|simple|acyclic|sorted|prime|convex)\b"
)
_GRAPH = re.compile(
    r"\b((simple|connected|(un)?directed),? )+graph|"
    r"\btree(?=( (with|of|on|consisting of) \w (vertices|nodes))?( is given)?\.$)"
    r"((?<=\b[aA] tree)|(?<=\b[aA] rooted tree)|(?<=\ba weighted tree))"
)


@dataclass(frozen=True)
class Claim:
    text: str
    sentence: str  # The whole sentence, which a TODO quotes.
    # Whether the text is known to be a rule, even if it holds only filler words.
    is_rule: bool = False


def claims(problem: ProblemText) -> list[Claim]:
    """Return the listed constraints, and the claims of the Input section and of the story."""
    found = [Claim(constraint, constraint) for constraint in problem.constraints]
    story, described = prose.sentences(problem.story), prose.sentences(problem.input)
    is_block = not any(map(prose.is_format, described))
    if found and is_block:
        story += described
    else:
        for sentence, wording in prose.regularised(problem.input).items():
            found += [] if is_block and not PROSE.search(sentence) else _claims(sentence, wording)
        if re.search(r"\b(one-way|unidirectional|directed)\b", " ".join(story + described)):
            found.append(Claim("directed", "The graph is directed."))
    said = " ".join(claim.text for claim in found).lower()
    for sentence in story:
        is_about_input = sentence in described or re.search(r"(?i)\bgiven\b", sentence)
        is_news = any(word not in said for word in _PROPERTY.findall(sentence))
        if _ASSURANCE.search(sentence):
            found.append(Claim(sentence, sentence))
        elif is_news and is_about_input:
            graph = _GRAPH.search(sentence)
            found.append(Claim(graph[0] if graph else sentence, sentence))
    return list(dict.fromkeys(found))


def _claims(sentence: str, wording: str) -> Iterator[Claim]:
    """Split a sentence of the Input section into its bounds in parentheses, and the rest."""
    bounds = [group for group in prose.PARENTHESES.findall(wording) if re.search("[<>=]", group)]
    yield from (Claim(bound, sentence) for bound in bounds)
    rest = prose.PARENTHESES.sub(lambda group: group[0] * (group[1] not in bounds), wording)
    is_layout = prose.is_format(rest) or prose.ROWS.search(rest) or prose.QUERY.match(rest)
    if is_layout:
        rest = _MEANING.sub(_if_promise, re.sub(r", (?=the \w-th of)", " ", rest))
        rest = _LAYOUT.sub("", _SIZE.sub("", rest))
        if "integer" in rest and not re.search("string|digit", rest):
            rest = re.sub("without leading zeroe?s", "", rest)
    if not _NO_RULE.fullmatch(rest):
        is_rule = not is_layout or bool(re.search(r"\b(is|are)\b", rest))
        yield Claim(" ".join(rest.split()), sentence, is_rule)


def _if_promise(meaning: re.Match[str]) -> str:
    return meaning[0] if _PROMISE.search(_SIZE.sub("", meaning[0])) else ""
