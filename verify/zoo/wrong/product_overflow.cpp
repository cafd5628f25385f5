// RE: i * k does not fit in 32 bits, turns negative, and passes the bounds test.
#include <algorithm>
#include <cstdio>

const int N = 1000001, INF = 1000000000;
int d[N], window[N];

int solve(int x, int k, int t) {
    int head = 0, tail = 0;
    std::fill(d, d + x + 1, INF);
    d[1] = 0;
    for (int i = 1; i <= x; i++) {
        while (head < tail && window[head] < i - t) head++;
        if (head < tail) d[i] = std::min(d[i], d[window[head]] + 1);
        int product = 1LL * i * k;
        if (product <= x) d[product] = std::min(d[product], d[i] + 1);
        while (head < tail && d[window[tail - 1]] >= d[i]) tail--;
        window[tail++] = i;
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
