/* Records coverage. It is linked into a solution built with -fsanitize-coverage, as C or C++.
   It counts each edge between basic blocks, and each outcome of a comparison, in a hashed slot.
   At exit it prints four hex digits for each slot that was hit: 13 bits for the slot, and 3 for
   the logarithm of its count. running/fork_server.py reads that report. */
#include <stdint.h>
#include <stdio.h>
#include <sys/uio.h>
#include <unistd.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SITES 8192
/* Hashes the caller's address, taken relative to `report` to undo address randomisation. */
#define SITE ((uint32_t)((char*)__builtin_return_address(0) - (char*)report) * 2654435761u >> 19)
#define MAX_STEPS 2000000

static uint32_t hits[SITES], previous, steps;

__attribute__((destructor)) static void report(void) {
    static char text[4 * SITES + 20];
    struct iovec all;
    int size = sprintf(text, "%ccovered ", 0), site, bits;
    for (site = 0; site < SITES; site++) {
        if (!hits[site]) continue;
        bits = 31 - __builtin_clz(hits[site]);
        size += sprintf(text + size, "%04x", site << 3 | (bits < 7 ? bits : 7));
    }
    all.iov_base = text, all.iov_len = size + 1;
    if (writev(1, &all, 1) < 0) _exit(1);
}

void __sanitizer_cov_trace_pc(void) {
    hits[SITE ^ previous]++, previous = SITE >> 1;
    if (++steps > MAX_STEPS) report(), _exit(0);
}

#define HOOK(name, type) \
    void __sanitizer_cov_trace_##name(type a, type b) { hits[SITE ^ (a < b ? 1 : a == b ? 2 : 3)]++; }
HOOK(cmp1, int8_t) HOOK(const_cmp1, int8_t)
HOOK(cmp2, int16_t) HOOK(const_cmp2, int16_t)
HOOK(cmp4, int32_t) HOOK(const_cmp4, int32_t)
HOOK(cmp8, int64_t) HOOK(const_cmp8, int64_t)
HOOK(cmpf, float) HOOK(cmpd, double)

/* A switch needs no record, since each of its cases is a basic block that is counted already. */
void __sanitizer_cov_trace_switch(int64_t value, int64_t* table) { (void)value, (void)table; }

#ifdef __cplusplus
}
#endif
