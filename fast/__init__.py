"""What is quick: plain ints in and out, standard library only.

Public: `fewest_moves(x, k, t)` in `intervals`, `bfs`, `plain_bfs` and `monotonic_queue`. The rest
is private.
"""
