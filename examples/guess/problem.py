"""Guess a number from 1 to 1000 in 10 tries. The reply says whether it is <, > or = the guess."""


def make_input(draw):
    return f"{draw.integer(1, 1000)}\n"


def interact(input, solution):
    secret = int(input)
    for _ in range(10):
        guess = solution.read_int()
        solution.print("=" if guess == secret else "<" if secret < guess else ">")
        if guess == secret:
            return
    assert False, "over 10 guesses"
