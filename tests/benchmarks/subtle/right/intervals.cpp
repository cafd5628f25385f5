// state: lo hi cost steps best
#include <algorithm>
#include <cstdio>
int x, k, t, lo, hi, cost, steps, best;
int solve() {
    lo = E(x), hi = E(x), cost = steps = best = 0;
    if (t == 0) {
        for (; E(hi > 1); hi /= k) cost++;
        return cost;
    }
    best = E((x + t - 2) / t);
    while (E(k > 1) && E(hi >= k)) {
        steps = E((std::max(0, lo - hi / k * k) + t - 1) / t);
        lo = E(std::max(1, lo - steps * t));
        lo = E((lo + k - 1) / k), hi = E(hi / k);
        cost = E(cost + steps + 1);
        best = E(std::min(best, cost + (lo + t - 2) / t));
    }
    return best;
}
