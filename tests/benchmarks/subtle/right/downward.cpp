// state: i head tail best
#include <algorithm>
#include <cstdio>
int x, k, t, i, head, tail, best, d[1000010], q[1000010];
int solve() {
    head = E(0), tail = 0;
    d[x] = 0, q[tail++] = E(x);
    for (i = E(x - 1); E(i >= 1); i--) {
        while (E(head < tail) && E(q[head] - i > t)) head++;
        best = E(head < tail) ? E(d[q[head]]) : 1000000000;
        if (E(k > 1) && E(i <= x / k)) best = E(std::min(best, d[i * k]));
        d[i] = E(best + 1);
        while (E(head < tail) && E(d[q[tail - 1]] > best)) tail--;
        q[tail++] = E(i);
    }
    return d[1];
}
