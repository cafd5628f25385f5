"""Small random programs in all the forms that the proof can read."""

VARIABLES = "a", "b", "c"
_START = """from collections import deque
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
    fuel = 0
"""


def program(random):
    lines = _block(random, 2, in_loop=False) + _loop(random) + _block(random, 2, in_loop=False)
    lines.append("return a + 3 * b + 7 * c + row[0] - row[-1] + flags[2] + len(queue)")
    return _START + "".join(f"    {line}\n" for line in lines)


def _expression(random, depth=2):
    if not depth or random.random() < 0.2:
        return random.choice([*VARIABLES, *VARIABLES, f"({random.randint(-4, 4)})"])
    forms = ["{} + {}", "{} - {}", "{} * {}", "{} // {}", "{} % {}", "{} // -3", "{} % -2", "-{}"]
    forms += ["max({}, {})", "min({}, {}, {})", "{} < {}", "{} <= {} != {}", "not {}"]
    forms += ["({} > {}) & ({} >= 0)", "{} if {} else {}", "row[{} % 7 - 3]", "alias[-1 - {} % 3]"]
    forms += ["{} and {}", "{} or {} or {}"]
    forms += ["queue[-1]", "queue[0]", "len(queue)", "flags[{} % -3]", "queue.pop()"]
    return f"({random.choice(forms).format(*(_expression(random, depth - 1) for _ in range(3)))})"


def _test(random):
    forms = ["{}", "{} == {}", "{} and {}", "{} or not {}", "queue and queue[0] > {}"]
    return random.choice(forms).format(_expression(random, 1), _expression(random, 1))


def _block(random, depth, in_loop):
    lines = []
    for _ in range(random.randint(1, 2)):
        if depth and random.random() < 0.4:
            lines += [f"if {_test(random)}:", *_indent(_block(random, depth - 1, in_loop))]
            exits = ["pass", "return a", "raise ValueError(f'{a}')"]
            exits += ["break", "continue"] * 3 * in_loop
            lines += _indent([random.choice(exits)])
            if random.random() < 0.5:
                lines += ["else:", *_indent(_block(random, depth - 1, in_loop))]
            continue
        forms = ["{v} = {}", "{v} += {}", "{v} //= {}", "a, b = b, {}", "{v}, c = helper({})"]
        forms += ["b, {v} = helper({}, {})", "row[{} % 6 - 3] = {}", "alias[-2] = {}"]
        forms += ["queue.append({})", "{v} = queue.popleft()", "flags[-1] = {} % 300"]
        form, values = random.choice(forms), (_expression(random), _expression(random))
        lines.append(form.format(*values, v=random.choice(VARIABLES)))
    return lines


def _loop(random):
    body = _block(random, 2, in_loop=True)
    if random.random() < 0.5:
        return [f"for i in range(0, {random.randint(-1, 3)}):", *_indent(["c += i", *body])]
    return [f"while fuel < 3 and ({_test(random)}):", *_indent(["fuel += 1", *body])]


def _indent(lines):
    return [f"    {line}" for line in lines]
