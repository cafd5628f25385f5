"""The shortest failing input among all whose values are small or at a bound."""

import subprocess

from verify.drawing import Draw
from verify.drawing.choices import ChoiceSequence, Overrun, simplest

_MAX_MADE, _MAX_RUN = 200_000, 12_000
# The widest that stays within those limits is used. The opening two draws get the first.
_SPANS = 5, 3, 2, 1


class _Odometer(ChoiceSequence):
    def __init__(self, turns, limit, span):
        super().__init__(limit)
        self.turns, self.wheels, self.span = turns, [], span

    def propose(self, call_site, low, high):
        span, centre = _SPANS[0] if len(self.wheels) < 2 else self.span, simplest(low, high)
        near = range(max(low, centre - span), min(high, centre + span) + 1)
        options = list(dict.fromkeys([*near, high, low]))
        at = len(self.wheels)
        self.wheels.append(len(options))
        return options[self.turns[at] if at < len(self.turns) else 0]


def length(text):
    """In tokens, where each letter counts as one."""
    return sum(len(word) if word.isalpha() else 1 for word in text.split())


def fewest(make_input, solution, reference, known):
    """Given that `known` tokens can fail, the fewest that do. None if there are too many to try."""
    boxes = (_shorter(make_input, known, span) for span in _SPANS)
    if (texts := next((each for each in boxes if each is not None), None)) is None:
        return None
    failing = (text for text in texts if _output(solution, text) != _output(reference, text))
    return next(map(length, failing), known)


def _shorter(make_input, known, span):
    texts, turns = set(), []
    for _ in range(_MAX_MADE):
        choices = _Odometer(turns, known, span)
        try:
            text = make_input(Draw(choices)).rstrip("\n") + "\n"
            texts |= {text} if length(text) < known else set()
        except Overrun:
            pass
        turns = (turns + [0] * len(choices.wheels))[: len(choices.wheels)]
        while turns and turns[-1] + 1 == choices.wheels[len(turns) - 1]:
            turns.pop()
        if len(texts) > _MAX_RUN:
            return None
        if not turns:
            return sorted(texts, key=length)
        turns[-1] += 1
    return None


def _output(program, text):
    done = subprocess.run(program, input=text, text=True, capture_output=True, timeout=10)
    return done.returncode, done.stdout.split()
