// Follows a solver's source. For each line `x k t answer`, it prints 1 if the solver fails, else 0.
// It gives up on a solver that often hangs.
#include <csetjmp>
#include <csignal>
#include <sys/time.h>

static sigjmp_buf failed;
static volatile int hangs;

static void fail(int number) {
    hangs = hangs + (number == SIGPROF);
    siglongjmp(failed, 1);
}

int main() {
    for (int each : {SIGSEGV, SIGFPE, SIGBUS, SIGABRT, SIGPROF}) signal(each, fail);
    for (int answer; hangs < 10 && scanf("%d %d %d %d", &x, &k, &t, &answer) == 4;) {
        itimerval limit = {{}, {0, 100000}}, never = {};
        if (sigsetjmp(failed, 1)) {
            putchar('1');
            continue;
        }
        setitimer(ITIMER_PROF, &limit, 0);
        int said = solve();
        setitimer(ITIMER_PROF, &never, 0);
        putchar('0' + (said != answer));
    }
}
