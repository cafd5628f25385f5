// TLE: scans all t earlier values for each value, which is O(X*t).
#include <algorithm>
#include <cstdio>

int d[1000001];

int solve(int x, int k, int t) {
    for (int i = 2; i <= x; i++) {
        int best = k > 1 && i % k == 0 ? d[i / k] : x;
        for (int j = std::max(1, i - t); j < i; j++) best = std::min(best, d[j]);
        d[i] = best + 1;
    }
    return d[x];
}

int main() {
    int cases, x, k, t;
    scanf("%d", &cases);
    while (cases--) {
        scanf("%d %d %d", &x, &k, &t);
        printf("%d\n", solve(x, k, t));
    }
}
