"""Fast solvers for HDU 5945. They take and return plain ints, and use only the standard library.

The only public function is `fewest_moves(x, k, t)`, which `intervals`, `bfs`, `plain_bfs` and
`monotonic_queue` each define.
"""
