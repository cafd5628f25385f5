// WA: with t = 0 it truncates log(X) / log(k), which can fall just short of a whole number.
#include <algorithm>
#include <cmath>
#include <cstdio>

int ceil_div(int a, int b) {
    return (a + b - 1) / b;
}

int solve(int x, int k, int t) {
    int lo = x, hi = x, cost = 0;
    if (t == 0) return x == 1 ? 0 : int(std::log(x) / std::log(k));
    int best = ceil_div(x - 1, t);
    while (k > 1 && hi >= k) {
        int steps = ceil_div(std::max(0, lo - hi / k * k), t);
        lo = ceil_div(std::max(1, lo - steps * t), k);
        hi /= k;
        cost += steps + 1;
        best = std::min(best, cost + ceil_div(lo - 1, t));
    }
    return best;
}

int main() {
    int cases, x, k, t;
    scanf("%d", &cases);
    while (cases--) {
        scanf("%d %d %d", &x, &k, &t);
        printf("%d\n", solve(x, k, t));
    }
}
