// AC: the monotonic-queue DP.
#include <algorithm>
#include <cstdio>

const int N = 1000001, INF = 1000000000;
int d[N], window[N];

int solve(int x, int k, int t) {
    int head = 0, tail = 0;
    d[1] = 0;
    window[tail++] = 1;
    for (int i = 2; i <= x; i++) {
        while (head < tail && window[head] < i - t) head++;
        d[i] = INF;
        if (head < tail) d[i] = d[window[head]] + 1;
        if (i % k == 0) d[i] = std::min(d[i], d[i / k] + 1);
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
