# WA: either subtracts all the way or divides at the nearest multiple; a farther one can be better.
def solve(x: int, k: int, t: int) -> int:
    if t == 0:
        return 0 if x == 1 else 1 + solve(x // k, k, t)
    best = (x + t - 2) // t
    if 1 < k <= x:
        best = min(best, (x % k + t - 1) // t + 1 + solve(x // k, k, t))
    return best


for _ in range(int(input())):
    print(solve(*map(int, input().split())))
