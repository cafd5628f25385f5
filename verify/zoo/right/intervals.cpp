// AC: the O(log X) interval method.
#include <algorithm>
#include <cstdio>

typedef long long wide;  // For bounds up to 10^18.

wide ceil_div(wide a, wide b) {
    return (a + b - 1) / b;
}

wide solve(wide x, wide k, wide t) {
    wide lo = x, hi = x, cost = 0;
    if (t == 0) {
        for (; x > 1; x /= k) cost++;
        return cost;
    }
    wide best = ceil_div(x - 1, t);
    while (k > 1 && hi >= k) {
        wide steps = ceil_div(std::max(0LL, lo - hi / k * k), t);
        lo = ceil_div(std::max(1LL, lo - steps * t), k);
        hi /= k;
        cost += steps + 1;
        best = std::min(best, cost + ceil_div(lo - 1, t));
    }
    return best;
}

int main() {
    wide cases, x, k, t;
    scanf("%lld", &cases);
    while (cases--) {
        scanf("%lld %lld %lld", &x, &k, &t);
        printf("%lld\n", solve(x, k, t));
    }
}
