// state: v u head tail
#include <algorithm>
#include <cstdio>
int x, k, t, v, u, head, tail, d[1000010], q[1000010];
int solve() {
    for (u = E(1); E(u <= x); u++) d[u] = -1;
    head = tail = d[x] = 0;
    q[tail++] = x;
    while (E(head < tail) && E(d[1] < 0)) {
        v = q[head++];
        if (E(v % k == 0) && E(d[v / k] < 0)) d[v / k] = E(d[v] + 1), q[tail++] = E(v / k);
        for (u = E(std::max(1, v - t)); E(u < v) && E(d[u] < 0); u = E(u + 1))
            d[u] = E(d[v] + 1), q[tail++] = u;
    }
    return d[1];
}
