// WA: only ever divides at the nearest multiple of k.
#include <algorithm>
#include <cstdio>

int solve(int x, int k, int t) {
    if (t == 0) return x == 1 ? 0 : 1 + solve(x / k, k, t);
    int finish = (x + t - 2) / t;
    if (k == 1 || x < k) return finish;
    return std::min(finish, (x % k + t - 1) / t + 1 + solve(x / k, k, t));
}

int main() {
    int cases, x, k, t;
    scanf("%d", &cases);
    while (cases--) {
        scanf("%d %d %d", &x, &k, &t);
        printf("%d\n", solve(x, k, t));
    }
}
