// Each value forms a pair with every earlier copy of that value.
#include <bits/stdc++.h>
using namespace std;

int seen[200001];

int main() {
    int t, n, value;
    scanf("%d", &t);
    while (t--) {
        scanf("%d", &n);
        fill(seen, seen + n + 1, 0);
        long long pairs = 0;
        while (n-- && scanf("%d", &value)) pairs += seen[value]++;
        printf("%lld\n", pairs);
    }
}
