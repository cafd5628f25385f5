// state: i best (int)q.size()
#include <cstdio>
#include <deque>
int x, k, t, i, best, d[1000010];
std::deque<int> q;
int solve() {
    while (E((int)q.size() > 0)) q.pop_back();
    d[1] = 0, q.push_back(1);
    for (i = 2; i <= x; i++) {
        if (E((int)q.size() > 0) && E(i - q.front() > t)) q.pop_front();
        best = E(k > 1) && E(i % k == 0) ? E(d[i / k]) : 1000000000;
        if (E((int)q.size() > 0) && E(d[q.front()] < best)) best = E(d[q.front()]);
        d[i] = E(best + 1);
        while (E((int)q.size() > 0) && E(d[q.back()] > best)) q.pop_back();
        q.push_back(E(i));
    }
    return E(d[x]);
}
