// WA: takes 0 for a multiple of k, so with k > X it subtracts down to 0 and divides.
#include <cstdio>

int solve(int x, int k, int t) {
    if (t == 0) return x == 1 ? 0 : 1 + solve(x / k, k, t);
    if (x == 0) return -1;
    int finish = (x + t - 2) / t;
    if (k == 1 || x == 1) return finish;
    return (x % k + t - 1) / t + 1 + solve(x / k, k, t);
}

int main() {
    int cases, x, k, t;
    scanf("%d", &cases);
    while (cases--) {
        scanf("%d %d %d", &x, &k, &t);
        printf("%d\n", solve(x, k, t));
    }
}
