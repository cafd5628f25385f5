// state: i head tail best
#include <algorithm>
#include <cstdio>
int x, k, t, i, head, tail, best, d[1000010], q[1000010];
int solve() {
    head = E(0), tail = 0;
    d[1] = 0, q[tail++] = 1;
    for (i = 2; E(i <= x); i++) {
        while (E(head < tail) && E(q[head] < i - t)) head++;
        best = E(head < tail) ? E(d[q[head]] + 1) : 1000000000;
        if (E(k > 1) && E(i % k == 0)) best = E(std::min(best, d[i / k] + 1));
        d[i] = E(best);
        while (E(head < tail) && E(d[q[tail - 1]] >= best)) tail--;
        q[tail++] = E(i);
    }
    return E(d[x]);
}
