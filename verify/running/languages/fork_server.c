/* The fork server for C, C++ and Rust, linked last into each build. If FXX_FORK_SERVER is set, it
   forks the program once for each input on stdin: see running/fork_server.py for the format.
   It must compile as C and C++, and avoid names that solutions define, such as read and write. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static unsigned long long unshared_steps, *steps = &unshared_steps;
static char *at, *end; /* The part of stdin that is still to be run. */

#ifdef FXX_COUNT_STEPS
#ifdef __cplusplus
extern "C"
#endif
void __sanitizer_cov_trace_pc(void) { ++*steps; }
#endif

/* Forks for each input, and returns only in the forks, which go on to run the program.
   The server itself exits, with code 0 if at least one input succeeded. */
static void serve(void) {
    char marker[80];
    int status, length, code = 1;
    long size;
    struct rusage used;
#ifdef MFD_CLOEXEC
    if (dup2(memfd_create("input", 0), 0) < 0) _exit(1);
#else
    if (dup2(fileno(tmpfile()), 0) < 0) _exit(1);
#endif
    for (; at < end; at += size, code = 0) {
        size = strtol(at, &at, 10), at++, *steps = 0;
        if (pwrite(0, at, size, 0) != size || ftruncate(0, size) || lseek(0, 0, SEEK_SET)) break;
        if (!(status = fork())) return;
        if (status < 0 || wait4(status, &status, 0, &used) < 0 || status) break;
        length = snprintf(marker, sizeof marker, "%cfxx %ld %ld %llu\n", 0,
                          (long)((used.ru_utime.tv_sec + used.ru_stime.tv_sec) * 1000000 +
                                 used.ru_utime.tv_usec + used.ru_stime.tv_usec),
                          (long)used.ru_maxrss, *steps);
        if (pwrite(1, marker, length, lseek(1, length, SEEK_CUR) - length) != length) break;
    }
    _exit(code);
}

/* Priority 101 runs before the program's own constructors. Each fork must run those itself, since
   they may read the input or seed a random generator from the clock. */
__attribute__((constructor(101))) static void before_constructors(void) {
    long size;
    if (!getenv("FXX_FORK_SERVER")) return;
    size = lseek(0, 0, SEEK_END);
    at = (char*)mmap(0, size, PROT_READ, MAP_PRIVATE, 0, 0), end = at + size;
    steps = (unsigned long long*)mmap(0, 8, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANON, -1, 0);
    if (at == MAP_FAILED || steps == MAP_FAILED) _exit(1);
    serve();
}
