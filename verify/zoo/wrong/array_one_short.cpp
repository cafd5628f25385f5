// RE: its table has 10^6 entries, and X = 10^6 needs one more.
#include <algorithm>
#include <array>
#include <cstdio>

const int N = 1000000;
std::array<int, N> dist, queue;

int solve(int x, int k, int t) {
    std::fill_n(dist.begin(), x, -1);
    int head = 0, tail = 0;
    dist.at(x) = 0;
    queue[tail++] = x;
    while (head < tail && dist[1] < 0) {
        int v = queue[head++];
        if (v % k == 0 && dist[v / k] < 0) {
            dist[v / k] = dist[v] + 1;
            queue[tail++] = v / k;
        }
        for (int u = std::max(1, v - t); dist[u] < 0; u++) {
            dist[u] = dist[v] + 1;
            queue[tail++] = u;
        }
    }
    return dist[1];
}

int main() {
    int cases, x, k, t;
    scanf("%d", &cases);
    while (cases--) {
        scanf("%d %d %d", &x, &k, &t);
        printf("%d\n", solve(x, k, t));
    }
}
