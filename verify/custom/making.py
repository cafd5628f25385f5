"""Make the tests that a standard Polygon package leaves out. They are kept in fxx's cache."""

from collections.abc import Mapping, Sequence
from hashlib import sha256
from pathlib import Path

from verify.custom.helpers import LIMITS, Helper
from verify.custom.inputs import cleaned
from verify.custom.package import JuryPrograms
from verify.errors import ProblemFailed, Undecided
from verify.formats import listing
from verify.formats.listing import Entry
from verify.running import cache
from verify.running.pool import Pool
from verify.running.threads import Progress


def made_tests(package: JuryPrograms, progress: Progress) -> Mapping[str, Entry]:
    """The missing inputs and answers, by the names that they would have in the package."""
    unmade, main = package.programs.unmade, package.programs.main
    assert main
    commands = [each.source for each in unmade if not isinstance(each.source, Entry)]
    roles = {main: "main solution"} | {command[0]: "generator" for command in commands}
    for name in roles:
        package.build(name)
    with Pool(1) as pool:
        helpers = {name: _built(package, role, name, pool) for name, role in roles.items()}

        def fill(folder: Path) -> list[Path]:
            for number, test in enumerate(unmade):
                progress("making the package's tests", number / len(unmade))
                if isinstance(test.source, Entry):
                    given = cleaned(test.source.read())
                else:
                    generator, *args = test.source
                    if not (given := _output(helpers[generator], args, b"", test.input)):
                        raise Undecided(f"undecided: {generator} prints nothing for {test.input}")
                    (folder / f"{number}.in").write_bytes(given)
                answer = _output(helpers[main], [], cleaned(given), test.answer)
                (folder / f"{number}.ans").write_bytes(answer)
            return []

        # The path of a built program is a digest of its sources.
        programs = [(each.program.argv, each.program.file_io) for each in helpers.values()]
        sources = [
            sha256(each.source.read()).digest() if isinstance(each.source, Entry) else each.source
            for each in unmade
        ]
        folder = cache.entry(repr(("tests", programs, sources)), fill)
    files = {each.answer: folder / f"{n}.ans" for n, each in enumerate(unmade)}
    files |= {each.input: folder / f"{n}.in" for n, each in enumerate(unmade)}
    return {name: listing.file_entry(path) for name, path in files.items() if path.exists()}


def _built(package: JuryPrograms, role: str, name: str, pool: Pool) -> Helper:
    if helper := package.helper(role, name, pool):
        return helper
    raise Undecided(f"undecided: the package's tests cannot be made. {package.cause(name)}")


def _output(helper: Helper, args: Sequence[str], stdin: bytes, file: str) -> bytes:
    done = helper.run(job := helper.job(args, stdin, LIMITS.cpu_seconds))
    if done.exit_code or done.stopped or len(done.stdout) > LIMITS.output_bytes:
        raise ProblemFailed(f"{file} could not be made: {helper.failure(job, done)}")
    return done.stdout
