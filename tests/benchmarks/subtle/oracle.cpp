// A search that shares nothing with fxx's. It follows a mutant's source, and knows ON_CASE, the
// part of the mutant's condition that is on the case, so it spends all its time where that holds.
// It prints the last cases before a failure or the end of its time.
#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <sys/time.h>
#include <unistd.h>

static int seen[20][3];
static long tried;
static unsigned long long bits = 88172645463325252;

static int upto(int n) {
    bits ^= bits << 13, bits ^= bits >> 7, bits ^= bits << 17;
    return bits % (n + 1);
}

static int any_size(int n) {
    return 1 + upto(std::max(0, (n >> upto(31 - __builtin_clz(n))) - 1));
}

static int answer(long x, long k, long t) {
    if (!t) return x == 1 ? 0 : k > 1 && x % k == 0 ? 1 + answer(x / k, k, t) : -99;
    long best = (x + t - 2) / t;
    for (long low = x, moves = 0; k > 1 && x >= k; x /= k) {
        long n = (std::max(0L, low - x / k * k) + t - 1) / t;
        low = (std::max(1L, low - n * t) + k - 1) / k, moves += n + 1;
        best = std::min(best, moves + (low + t - 2) / t);
    }
    return best;
}

static void draw() {
    int top = tried % 64 == 0 ? 1000000 : tried % 8 == 0 ? 20000 : tried % 2 ? 1000 : 100;
    for (int miss = 1;; miss++) {
        if (miss % 20000 == 0) top = std::min(1000000, 4 * top);
        x = upto(1) ? 1 + upto(top - 1) : any_size(top);
        k = any_size(upto(7) ? x + 1 : 1000000), t = any_size(upto(7) ? x + 1 : 1000000);
        if (!upto(15)) for (t = 0, x = 1; k > 1 && x <= top / k && upto(7);) x *= k;
        if (k <= 1000000 && t <= 1000000 && (ON_CASE)) return;
    }
}

static void show(int) {
    for (long n = std::max(0L, tried - 20); n < tried; n++)
        printf("%d %d %d\n", seen[n % 20][0], seen[n % 20][1], seen[n % 20][2]);
    fflush(stdout), _exit(0);
}

int main(int, char** args) {
    for (int each : {SIGSEGV, SIGFPE, SIGABRT, SIGBUS, SIGPROF}) signal(each, show);
    itimerval limit = {{}, {atoi(args[1]), 0}};
    setitimer(ITIMER_PROF, &limit, 0);
    for (;;) {
        draw();
        int* slot = seen[tried++ % 20];
        slot[0] = x, slot[1] = k, slot[2] = t;
        if (answer(x, k, t) != solve()) show(0);
    }
}
