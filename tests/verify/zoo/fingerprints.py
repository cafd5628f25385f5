"""Record the wrong solutions' fingerprints: `python -m tests.verify.zoo.fingerprints`.

A fingerprint is a hash of a solution's wrong answers on a fixed set of cases. `fxx stress` uses the
fingerprints to recognise a known mistake.
"""

import json

from tests.programs import GAME, load
from verify import tokens, zoo
from verify.engine.trials import Judge, Task
from verify.hdu5945 import reasons, survey
from verify.running.pool import Pool
from verify.running.verdicts import Verdict

# With fewer wrong answers than this, two mistakes could look alike by chance.
MIN_WRONG = 5


def wrong_answers(judge, program, step):
    answers = {}
    for trial in judge.attempt(Task(program, group[::step]) for group in survey.standard()):
        answers.update(zip(trial.input, tokens.integers(trial.run.stdout), strict=False))
    return survey.wrong(answers)


def measured():
    fingerprints = {}
    with Pool() as pool:
        for solution in (wrong for wrong in zoo.wrong() if wrong.verdict is Verdict.WA):
            program = load(solution.path)
            forwards, backwards = (
                wrong_answers(Judge(GAME.oracle, pool), program, step) for step in (1, -1)
            )
            # Answers that depend on the order of the cases cannot identify a mistake.
            if forwards == backwards and len(forwards) >= MIN_WRONG:
                fingerprints[solution.path.name] = reasons.fingerprint(forwards)
    return fingerprints


if __name__ == "__main__":
    reasons.FINGERPRINTS_FILE.write_text(json.dumps(measured(), indent=2) + "\n")
