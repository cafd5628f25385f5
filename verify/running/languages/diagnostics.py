"""Read what a C or C++ compiler prints: which errors are final, and which warnings matter.

The patterns cover the wording of both GCC and Clang.
"""

import re
from collections.abc import Sequence

from verify.running.recipe import NOT_CODE

NEWEST_CPP, NEWER_CPP = "-std=gnu++2b", "-std=gnu++2a"
_ERROR = re.compile(r"(?m)^\S.*?:\d+: (?:fatal )?error: (.*)")
_IN_A_LIBRARY = re.compile(r"(?m)^/.*:\d+: (fatal error|error|note: in expansion)")
_MISSING_HEADER = re.compile(r"No such file|file not found")
_SYNTAX_ERROR = re.compile(
    r"expected ('[;,(){}\]]'|primary-expression|expression|initializer|declaration|unqualified-id)"
    r"|stray '|missing terminating|unterminated|extraneous closing|'else' without"
)
# The syntax that only some standards have. To the others, it looks like a syntax error.
_VARYING_SYNTAX = {
    ".c": re.compile(
        r"\b(bool|true|false|nullptr|constexpr|auto|align(as|of)|static_assert|thread_local"
        r"|typeof_unqual|enum[\w\s]*:)|\[\[|\w'\w|\{\s*\}|:\s*\}|:\s*\w+[ *]+\w"
    ),
    ".cpp": re.compile(
        r"\b(concept|requires|consteval|constinit|co_(await|yield|return)|char8_t|using\s+enum)\b"
        r"|<=>|\(\s*this\s+\w|\b(explicit|auto)\s*[({]|\]\s*(<\s*(class|typename)|mutable|static)"
    ),
}
_UNKNOWN_NAME = re.compile(
    r"was not declared|has not been declared|is not a member of|has no member named"
    r"|does not name a type|undeclared identifier|no member named|unknown type name"
)
# The names that C++11 has, and that a later standard removed.
_REMOVED_NAME = re.compile(
    r"\b(gets|random_shuffle|auto_ptr|bind(er)?(1st|2nd)|(ptr|mem)_fun\w*|(un|bin)ary_\w+"
    r"|not[12]|result_of|\w*argument_type|result_type)\b"
)

# The compilers give the other warnings below by default.
WARNING_FLAGS = ["-Wformat", "-Wreturn-type", "-Wuninitialized", "-Warray-bounds"]
WARNING_FLAGS += ["-Wsequence-point"]
_WARNING = re.compile(r"(?m)^([^/\s].*?:\d+):\d+: warning: (.*) \[-W([\w-]+)=?\]$")
_LIKELY_BUG = re.compile(
    r"format(-insufficient-args)?|return-(type|local-addr|stack-address)|uninitialized"
    r"|(integer-)?overflow|constant-conversion|shift-count-\w+|div(ision)?-by-zero"
    r"|array-bounds|aggressive-loop-optimizations|sequence-point|unsequenced"
)
# Code that works on every judge: `main()` without a type, `scanf("%s", &text)`, `%lld` for a
# `long`, which is as wide as a `long long`, and `printf("%d", items.size())`.
_HARMLESS = re.compile(
    r"declaration of 'main'|return type defaults|'char ?\(\*\)\[|'%\w*ll\w'.* but .*'long (uns|int)"
    r"|type '(unsigned )?int',? but .*\bsize_t(ype)?'"
)


def may_cure(suffix: str, source: str, command: Sequence[str], failures: Sequence[str]) -> bool:
    """Return whether `command` may compile `source`, given what the earlier commands printed."""
    output = _with_plain_quotes(failures[0])
    error = _ERROR.search(output)
    if not error:
        return True
    # A macro such as `byte` can break a standard header that an older standard leaves out.
    second = _ERROR.search(output, error.end())
    if _IN_A_LIBRARY.search(output, 0, second.start() if second else len(output)):
        return True
    if _MISSING_HEADER.search(error[1]):
        return False
    # Keep the apostrophe in a number such as 1'000, which would start a character literal.
    code = NOT_CODE.sub(lambda found: found[0] if found[0][0] == "'" else " ", source)
    if _SYNTAX_ERROR.match(error[1]):
        return bool(_VARYING_SYNTAX[suffix].search(code))
    if suffix == ".cpp" and _UNKNOWN_NAME.search(error[1]) and not _REMOVED_NAME.search(code):
        lacks_newest = any(NEWEST_CPP in text.partition("\n")[0] for text in failures)
        return (NEWER_CPP if lacks_newest else NEWEST_CPP) in command
    return True


def likely_bugs(output: str) -> list[str]:
    """Return the warnings that nearly always mean a bug, leaving out those in a library's files."""
    return [
        f"{place}: {message}"
        for place, message, kind in _WARNING.findall(_with_plain_quotes(output))
        if _LIKELY_BUG.fullmatch(kind) and not _HARMLESS.search(message)
    ]


def _with_plain_quotes(output: str) -> str:
    return re.sub("[\u2018\u2019]", "'", output)
