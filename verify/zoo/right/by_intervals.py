# AC: the O(log X) interval method.
def solve(x: int, k: int, t: int) -> int:
    if t == 0:
        return 0 if x == 1 else 1 + solve(x // k, k, t)
    lo, hi, cost = x, x, 0
    best = (x + t - 2) // t
    while 1 < k <= hi:
        steps = max(0, (lo - hi // k * k + t - 1) // t)
        lo, hi, cost = (max(1, lo - steps * t) + k - 1) // k, hi // k, cost + steps + 1
        best = min(best, cost + (lo + t - 2) // t)
    return best


for _ in range(int(input())):
    print(solve(*map(int, input().split())))
