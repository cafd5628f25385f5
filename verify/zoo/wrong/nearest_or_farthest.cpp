// WA: tries the nearest and the farthest multiple of k in reach, and none in between.
#include <algorithm>
#include <cstdio>

int solve(int x, int k, int t) {
    if (t == 0) return x == 1 ? 0 : 1 + solve(x / k, k, t);
    int finish = (x + t - 2) / t;
    if (k == 1 || x < k) return finish;
    int steps = (x % k + t - 1) / t;
    int lowest = (std::max(1, x - steps * t) + k - 1) / k;
    int rest = solve(x / k, k, t);
    if (lowest < x / k) rest = std::min(rest, solve(lowest, k, t));
    return std::min(finish, steps + 1 + rest);
}

int main() {
    int cases, x, k, t;
    scanf("%d", &cases);
    while (cases--) {
        scanf("%d %d %d", &x, &k, &t);
        printf("%d\n", solve(x, k, t));
    }
}
