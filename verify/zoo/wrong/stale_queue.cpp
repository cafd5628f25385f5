// WA: does not empty the queue between cases, so the old entries are expanded again.
#include <algorithm>
#include <cstdio>
#include <queue>

const int N = 1000001;
int dist[N];
std::queue<int> queue;

int solve(int x, int k, int t) {
    std::fill(dist, dist + x + 1, -1);
    dist[x] = 0;
    queue.push(x);
    while (!queue.empty() && dist[1] < 0) {
        int v = queue.front();
        queue.pop();
        if (v > x) continue;
        if (v % k == 0 && dist[v / k] < 0) {
            dist[v / k] = dist[v] + 1;
            queue.push(v / k);
        }
        for (int u = std::max(1, v - t); u < v && dist[u] < 0; u++) {
            dist[u] = dist[v] + 1;
            queue.push(u);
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
