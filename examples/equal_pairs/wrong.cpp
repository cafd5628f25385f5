// This does not clear seen[n] between test cases.
#include <bits/stdc++.h>
using namespace std;

int seen[200001];

int main() {
    int t, n, value;
    scanf("%d", &t);
    while (t--) {
        scanf("%d", &n);
        fill(seen, seen + n, 0);
        long long pairs = 0;
        while (n-- && scanf("%d", &value)) pairs += seen[value]++;
        printf("%lld\n", pairs);
    }
}
