// WA: with k = 1 it rounds (X - 1) / t down.
#include <stdio.h>

int solve(int x, int k, int t) {
    if (t == 0) return x == 1 ? 0 : 1 + solve(x / k, k, t);
    if (k == 1) return (x - 1) / t;
    int best = (x + t - 2) / t;
    for (int lo = x, hi = x, cost = 0; hi >= k; hi /= k) {
        for (; lo > hi / k * k; lo -= t) cost++;
        lo = lo < k ? 1 : (lo + k - 1) / k;
        int total = ++cost + (lo + t - 2) / t;
        if (total < best) best = total;
    }
    return best;
}

int main(void) {
    int cases, x, k, t;
    scanf("%d", &cases);
    while (cases--) {
        scanf("%d %d %d", &x, &k, &t);
        printf("%d\n", solve(x, k, t));
    }
}
