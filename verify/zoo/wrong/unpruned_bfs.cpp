// TLE: tries all t subtractions from each value, visited or not, which is O(X*t).
#include <algorithm>
#include <cstdio>

const int N = 1000001;
int dist[N], queue[N];

int solve(int x, int k, int t) {
    std::fill(dist, dist + x + 1, -1);
    int head = 0, tail = 0;
    dist[x] = 0;
    queue[tail++] = x;
    while (head < tail && dist[1] < 0) {
        int v = queue[head++];
        if (v % k == 0 && dist[v / k] < 0) {
            dist[v / k] = dist[v] + 1;
            queue[tail++] = v / k;
        }
        for (int u = std::max(1, v - t); u < v; u++) {
            if (dist[u] >= 0) continue;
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
