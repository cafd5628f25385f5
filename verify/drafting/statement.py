"""Split a statement into its sections, and find its samples and limits."""

import re
from dataclasses import dataclass
from pathlib import Path

from verify.custom.stored import recognise
from verify.drafting.notation import plain, with_subscripts
from verify.drafting.page import as_markdown
from verify.errors import Refused
from verify.formats.read import Reading, read_tests

MAX_BYTES = 2**21
_MAX_SECTION, _MAX_LINE = 20_000, 2000  # The most characters that are read of each.
_TITLE = re.compile(
    r"(?i)(?:\\\w*section|```)?[#*{ \\]*((?:sample|example)s?)? ?"
    r"(input|output|constraints|notes?|interaction|explanation|problem statement)?"
    r"(?: ?(?:format|specification|file|and output))?[ #]*\d*[*}: ]*(?:copy)?"
)
_DOUBLED = re.compile(r"(\d{1,9} ?[≤<][^\n]{1,60}?[≤<][^\n]{1,20}?)\1")
_NUMBER = r"[^\d\n]{0,30}\s{0,9}(\d{1,6}(?:\.\d{1,3})?)[\s$]{0,9}"


@dataclass(frozen=True)
class Sample:
    input: str
    output: str | None


@dataclass(frozen=True)
class ProblemText:
    """What is known about a problem. The three sections are lines in plain notation."""

    samples: tuple[Sample, ...] = ()
    story: tuple[str, ...] = ()
    constraints: tuple[str, ...] = ()
    input: tuple[str, ...] = ()
    # The problem file's settings, such as TIME_LIMIT_MS.
    settings: tuple[tuple[str, float], ...] = ()
    is_interactive: bool = False
    # Whether the text has no markup, so that 105 may be what is left of 10^5.
    is_pasted: bool = False


def read_statement(path: Path) -> ProblemText:
    with path.open("rb") as file:
        problem = parse_statement(_decoded(file.read(MAX_BYTES + 1), path))
    if not (problem.input or problem.samples or problem.is_interactive):
        raise Refused(f"{path} has no Input section and no sample: give the English statement")
    return problem


def read_samples(path: Path) -> tuple[Sample, ...]:
    tests = read_tests(path, recognise, None, Reading(ignores_unsupported=True)).tests
    tests = [test for test in tests if test.is_sample] or tests
    files = [file for test in tests for file in (test.input, test.answer) if file]
    if sum(file.entry.size for file in files) > MAX_BYTES:
        raise Refused(f"{path} is over the limit of {MAX_BYTES >> 20} MiB: give only the samples")
    texts = {file.name: _decoded(file.data, file.name) for file in files}
    return tuple(
        Sample(texts[t.input.name], texts[t.answer.name] if t.answer else None) for t in tests
    )


def _decoded(data: bytes, name: Path | str) -> str:
    if len(data) > MAX_BYTES:
        raise Refused(f"{name} is over the limit of {MAX_BYTES >> 20} MiB")
    try:
        return re.sub(r"\r\n?", "\n", data.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise Refused(f"{name} is not UTF-8 text: save it as UTF-8") from None


def parse_statement(text: str) -> ProblemText:
    is_page = re.match(r"\s*<", text) and re.search(r"(?i)</(div|p|section)>", text)
    text = as_markdown(text) if is_page else text
    text = "\n".join(line.rstrip() for line in text.split("\n"))
    # The header of a Codeforces page has the titles "input" and "output" above the story.
    text = re.sub(r"(?m)^input\n?\S.{0,20}\noutput\n?(standard output|stdout|\w+\.\w+)$", "", text)
    polygon = r"\\begin\{problem\}(?:\{[^{}]*\}){3}\{([^{}]*)\}\{([^{}]*)\}"
    text = re.sub(polygon, r"Time limit: \1. Memory limit: \2.\n", text)
    example = r"\nSample Input\n\1\nSample Output\n\2\n"
    text = re.sub(r"\\exmp\{([^{}]*)\}%?\s*\{([^{}]*)\}%?", example, text)
    text = re.sub(r"(?m)^```((?:in|out)put)\d*$", r"Sample \1\n```", text)
    text = re.sub(r"\\(begin|end)\{verbatim\}", "```", text)
    sections, samples = _sections(text)
    is_pasted = not re.search(r"[$\\]|10\^", sections["constraints"] + sections["input"])
    if is_pasted and _DOUBLED.search(sections["constraints"] + sections["input"]):
        raise Refused(
            "the browser copied each formula of the statement twice, as in nn for n: "
            "save the page as HTML, and give that file"
        )
    for title, section in sections.items():
        section = with_subscripts(section) if is_pasted else section
        sections[title] = section if is_page else _unwrapped(section, title == "constraints")
    sections["input"] = _with_bare_names(sections["input"], sections["constraints"])
    story, constraints, input, output = map(_plain_lines, sections.values())
    is_interactive = re.search(r"(?i)\b(is an interactive|(problem|task) is interactive)", text)
    is_interactive = is_interactive or re.search(r"(?m)^\W{0,9}Interaction\W*$", text)
    settings = _settings(text, " ".join(output))
    return ProblemText(
        samples, story, constraints, input, settings, bool(is_interactive), is_pasted
    )


def _sections(text: str) -> tuple[dict[str, str], tuple[Sample, ...]]:
    """Return the first text under each title, and the samples."""
    parts: list[tuple[str, list[str]]] = [("problem statement", [])]
    is_fenced = has_examples = False
    for line in text.split("\n"):
        title = None if is_fenced or len(line) > 60 else _TITLE.fullmatch(line.strip())
        is_fenced ^= line.lstrip().startswith("```")
        if title and (title[1] or title[2]):
            has_examples |= bool(title[1])
            parts.append((f"{'sample ' * has_examples}{title[2] or ''}".lower(), []))
        else:
            parts[-1][1].append(line)
    sections = dict.fromkeys(("problem statement", "constraints", "input", "output"), "")
    samples: dict[str, str | None] = {}
    last = ""
    for name, lines in parts:
        body = "\n".join(lines)
        if name == "sample input" and (last := _sample_text(body)):
            samples.setdefault(last, None)
        elif name == "sample output" and last and samples[last] is None:
            samples[last] = _sample_text(body)
        elif (name := name.removeprefix("sample ")) in sections:
            sections[name] = f"{sections[name]}{body}\n"[:_MAX_SECTION]
    return sections, tuple(Sample(*sample) for sample in samples.items())


def _sample_text(body: str) -> str:
    """Return the first fenced block, or else the first paragraph."""
    if fenced := re.search(r"(?s)```\w*\n(.*?)```", body):
        text = fenced[1]
    else:
        text = re.sub(r"\A(\s*Copy\n)+", "", body).strip().split("\n\n")[0]
    return text.strip() and text.strip() + "\n"


def _unwrapped(section: str, is_list: bool) -> str:
    """Join the lines of a sentence that was wrapped by hand, and drop LaTeX's comments."""
    lines = [""]
    for line in re.sub(r"(?m)^%.*\n", "", section).split("\n"):
        last = lines[-1]
        has_ended = re.search(r"([.:]|\\\\|<br>|format)$|^\s*(>|```)", last)
        is_open = last.count("$") % 2 or re.search(r"\([^)`'\"]*$", last)
        is_prose = re.search(r"[a-z]{2} [a-z]{2}|^[A-Z][a-z]+ ", last) and not has_ended
        goes_on = is_prose and (not is_list or re.match(r"\s*[a-z]{2,} ", line))
        is_new = re.match(r"\s*($|[-*•] |[>#]|```|\d\. |\\(item|begin|end))", line)
        if (is_open or goes_on) and not is_new and len(last) < _MAX_LINE // 2:
            lines[-1] += " " + line.strip()
        else:
            lines.append(line)
    return "\n".join(lines)


def _with_bare_names(section: str, constraints: str) -> str:
    """If a statement writes "an integer `n`", take the backquotes off its names and formulas."""
    if not re.search(r"integers? `[A-Za-z]", section):
        return section
    section = re.sub(r"`([^`\n]*)`", lambda at: at[bool(re.search(r"\w ?[≤<_]", at[1]))], section)
    bounds = " ".join(re.findall(r"\d ?[≤<][^a-z]*(?:\b[a-z]\b[^a-z]*)*", section + constraints))
    return re.sub(r"`([A-Za-z])`", lambda name: name[name[1] in bounds], section)


def _plain_lines(section: str) -> tuple[str, ...]:
    lines = [line for line in section.split("\n") if line.strip("> ") and "```" not in line]
    lines = [re.sub(r"^\s*(>|[-*•] )", "", line[:_MAX_LINE]) for line in lines]
    return tuple(filter(None, map(plain, lines)))


def _settings(text: str, output: str) -> tuple[tuple[str, float], ...]:
    settings: dict[str, float] = {}
    if time := re.search(rf"(?i)time limit{_NUMBER}(ms|millis|s)", text):
        settings["TIME_LIMIT_MS"] = round(float(time[1]) * (1000 if time[2] in "sS" else 1))
    if memory := re.search(rf"(?i)memory limit{_NUMBER}([mg])(i?b|[ei])", text):
        settings["MEMORY_LIMIT_MB"] = round(float(memory[1]) * (1024 if memory[2] in "gG" else 1))
    if error := re.search(r"error.{0,200}?(?:10\^?\(?|1e)- ?(\d\d?)\b", output):
        settings["TOLERANCE"] = float(f"1e-{error[1]}")
    if re.search(r"(?i)\b(output|print)\b[^.]{0,99} in (any|arbitrary) (letter )?case", output):
        settings["IGNORE_CASE"] = True
    return tuple((name, value) for name, value in settings.items() if value)
