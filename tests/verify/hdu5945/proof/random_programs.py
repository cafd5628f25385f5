"""Generate small random programs that use every form of Python that the prover supports."""

VARIABLES = "a", "b", "c"
_START = """from collections import deque
Pair = tuple[int, int]
def helper(p, q=2):
    if p < q:
        return q - p, p
    return p % 3, q
def f(a, b, c):
    row = [a] * 3
    row[1] = b
    alias = row
    queue = deque([c])
    queue.append(-2)
    flags = bytearray(3)
    fuel = flags[0] + flags[1] + flags[2]
    line = [b]
    pairs: list[Pair] = []
    pairs.append((a, 1))
    pairs.append((-2, c))
"""


def program(random):
    lines = _block(random, 2) + _loop(random) + _block(random, 2)
    contents = (
        "row[0] - row[-1] + flags[0] - flags[1] + flags[2] + len(queue) + line[-1] + len(line)"
    )
    lines.append(f"return a + 3 * b + 7 * c + {contents}")
    return _START + "".join(f"    {line}\n" for line in lines)


def _expression(random, depth=2):
    if not depth or random.random() < 0.2:
        return random.choice([*VARIABLES, *VARIABLES, f"({random.randint(-4, 4)})"])
    forms = ["{} + {}", "{} - {}", "{} * {}", "{} // {}", "{} % {}", "{} // -3", "{} % -2", "-{}"]
    forms += ["max({}, {})", "min({}, {}, {})", "{} < {}", "{} <= {} != {}", "not {}"]
    forms += ["({} > {}) & ({} >= 0)", "{} if {} else {}", "row[{} % 7 - 3]", "alias[-1 - {} % 3]"]
    forms += ["{} and {}", "{} or {} or {}"]
    forms += ["queue[-1]", "queue[0]", "len(queue)", "flags[{} % -3]", "queue.pop()"]
    forms += ["flags.find({} % 3, {} % 5, {} % 4)", "flags.rfind({} % 3, {} % 3, 3)", "line[0]"]
    return f"({random.choice(forms).format(*(_expression(random, depth - 1) for _ in range(3)))})"


def _test(random):
    forms = ["{}", "{} == {}", "{} and {}", "{} or not {}", "queue and queue[0] > {}"]
    return random.choice(forms).format(_expression(random, 1), _expression(random, 1))


def _block(random, depth, jumps=()):
    lines = []
    for _ in range(random.randint(1, 2)):
        if depth and random.random() < 0.4:
            lines += [f"if {_test(random)}:", *_indent(_block(random, depth - 1, jumps))]
            exits = ["pass", "return a", "raise ValueError(f'{a}')"]
            exits += list(jumps) * 3
            lines += _indent([random.choice(exits)])
            if random.random() < 0.5:
                lines += ["else:", *_indent(_block(random, depth - 1, jumps))]
            continue
        forms = ["{v} = {}", "{v} += {}", "{v} //= {}", "a, b = b, {}", "{v}, c = helper({})"]
        forms += ["b, {v} = helper({}, {})", "row[{} % 6 - 3] = {}", "alias[-2] = {}"]
        forms += ["queue.append({})", "{v} = queue.popleft()", "flags[-1] = {} % 300"]
        forms += ["flags[{v} % 3 : 3] = bytearray(b'\\2') * (3 - {v} % 3)", "line.append({})"]
        forms += ["flags[0 : {v} % 4] = bytearray(b'\\1') * ({v} % 4)"]
        form, values = random.choice(forms), (_expression(random), _expression(random))
        lines.append(form.format(*values, v=random.choice(VARIABLES)))
    return lines


def _loop(random):
    if random.random() < 0.3:
        # After a `break`, `line` would not be one sequence on every path.
        body = ["fresh = [line[-1] + 1]", "fresh.append(a)", "line = fresh"]
        body += _block(random, 2, ["continue"])
    else:
        body = _block(random, 2, ["break", "continue"])
    top = random.randint(-1, 3)
    head, first = random.choice(
        [
            (f"for i in range(0, {top}):", "c += i"),
            (f"for i in range(0, {top + 2}, 2):", "c += i"),
            ("for i, j in pairs:", "c += i * j"),
            (f"while fuel < 3 and ({_test(random)}):", "fuel += 1"),
            ("while fuel < 2:", "fuel += 1"),
        ]
    )
    return [head, *_indent([first, *body])]


def _indent(lines):
    return [f"    {line}" for line in lines]
