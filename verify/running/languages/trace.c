/* Linked into a traced build, as C or C++. At exit it prints what engine/steering.py reads. */
#include <stdint.h>
#include <stdio.h>
#include <unistd.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A site is an address within its page, which address randomisation leaves alone. */
#define SITES 4096
#define SITE ((uintptr_t)__builtin_return_address(0) % SITES)
/* What fits in the end of stderr that fxx keeps. */
#define MAX_COMPARISONS 150
#define MAX_STEPS 40000000
/* Larger values are likely addresses, which differ from run to run. */
#define MAX_VALUE 1000000000000LL

static struct { int64_t a, b, gap; int outcomes; } compared[SITES];
static unsigned char reached[SITES / 4];
static int order[MAX_COMPARISONS], count;
static long steps;

__attribute__((destructor)) static void report(void) {
    static char text[9000];
    int size = sprintf(text, "\nfxx-trace %ld ", steps), i;
    for (i = 0; i < SITES / 4; i++) text[size++] = "0123456789abcdef"[reached[i]];
    for (i = 0; i < count; i++)
        size += sprintf(text + size, " %d %d %lld %lld", order[i], compared[order[i]].outcomes,
                        (long long)compared[order[i]].a, (long long)compared[order[i]].b);
    if (write(2, text, size) < 0) _exit(1);
}

void __sanitizer_cov_trace_pc(void) {
    reached[SITE / 4] |= 1 << SITE % 4;
    if (++steps > MAX_STEPS) report(), _exit(0);
}

static inline void note(int site, int64_t a, int64_t b) {
    int64_t gap;
    if (a > MAX_VALUE || a < -MAX_VALUE || b > MAX_VALUE || b < -MAX_VALUE) return;
    if (!compared[site].outcomes && count < MAX_COMPARISONS) order[count++] = site;
    compared[site].outcomes |= a < b ? 1 : a == b ? 2 : 4;
    gap = a < b ? b - a : a - b;
    if (!compared[site].gap || (gap && gap < compared[site].gap))
        compared[site].a = a, compared[site].b = b, compared[site].gap = gap;
}

#define HOOK(name, type) \
    void __sanitizer_cov_trace_##name(type a, type b) { note(SITE, a, b); }
HOOK(cmp1, int8_t) HOOK(const_cmp1, int8_t)
HOOK(cmp2, int16_t) HOOK(const_cmp2, int16_t)
HOOK(cmp4, int32_t) HOOK(const_cmp4, int32_t)
HOOK(cmp8, int64_t) HOOK(const_cmp8, int64_t)

void __sanitizer_cov_trace_cmpf(float a, float b) { (void)a, (void)b; }
void __sanitizer_cov_trace_cmpd(double a, double b) { (void)a, (void)b; }

/* The table holds the number of cases, the value's width, and then each case. */
void __sanitizer_cov_trace_switch(int64_t value, int64_t* table) {
    int64_t i;
    for (i = 0; i < table[0] && i < 16; i++) note((SITE + i) % SITES, value, table[i + 2]);
}

#ifdef __cplusplus
}
#endif
