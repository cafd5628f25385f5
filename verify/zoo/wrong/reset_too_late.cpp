// WA: sets the best answer to infinity after each case, so the first case starts from 0.
#include <algorithm>
#include <cstdio>

int ceil_div(int a, int b) {
    return (a + b - 1) / b;
}

int best;

int solve(int x, int k, int t) {
    int lo = x, hi = x, cost = 0;
    if (t == 0) {
        for (; x > 1; x /= k) cost++;
        return cost;
    }
    if (k == 1 || x < k) return ceil_div(x - 1, t);
    best = std::min(best, ceil_div(x - 1, t));
    while (hi >= k) {
        int steps = ceil_div(std::max(0, lo - hi / k * k), t);
        lo = ceil_div(std::max(1, lo - steps * t), k);
        hi /= k;
        cost += steps + 1;
        best = std::min(best, cost + ceil_div(lo - 1, t));
    }
    int answer = best;
    best = 1000000000;
    return answer;
}

int main() {
    int cases, x, k, t;
    scanf("%d", &cases);
    while (cases--) {
        scanf("%d %d %d", &x, &k, &t);
        printf("%d\n", solve(x, k, t));
    }
}
