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
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

static unsigned long long unshared_steps, *steps = &unshared_steps;
static char piece[1 << 14];

#ifdef FXX_COUNT_STEPS
#ifdef __cplusplus
extern "C"
#endif
void __sanitizer_cov_trace_pc(void) { ++*steps; }
#endif

/* Reads up to `size` bytes into `piece`, and exits at the end of the inputs. */
static long take(int inputs, long size) {
    struct iovec part = {piece, size < (long)sizeof piece ? (size_t)size : sizeof piece};
    long got = readv(inputs, &part, 1);
    if (got <= 0) _exit(0);
    return got;
}

/* Forks for each input, and returns only in the forks, which go on to run the program.
   If `argument` is not null, each input is put there and not in stdin. With `reports_codes`,
   an exit code other than 0 is reported in place of the steps, and does not end the server. */
static void serve(char** argument, int reports_codes) {
    char marker[80];
    struct iovec part = {marker, 1};
    int status, inputs = dup(0);
    long size, done, got;
    struct rusage used;
#ifdef MFD_CLOEXEC
    if (dup2(memfd_create("input", 0), 0) < 0) _exit(1);
#else
    if (dup2(fileno(tmpfile()), 0) < 0) _exit(1);
#endif
    *marker = '!';
    if (writev(1, &part, 1) < 0) _exit(1);
    for (;;) {
        for (size = 0; take(inputs, 1), *piece != '\n';) size = 10 * size + *piece - '0';
        for (done = 0; done < size; done += got) {
            got = take(inputs, size - done);
            if (pwrite(0, piece, got, done) != got) _exit(1);
        }
        if (argument) piece[pread(0, piece, sizeof piece - 1, 0) < size ? 0 : size] = 0;
        if (argument) *argument = piece, size = 0;
        if (ftruncate(0, size) || lseek(0, 0, SEEK_SET)) _exit(1);
        *steps = 0;
        if (!(status = fork())) return;
        if (status < 0 || wait4(status, &status, 0, &used) < 0) _exit(1);
        if (reports_codes) *steps = WIFEXITED(status) ? WEXITSTATUS(status) : 255;
        if (status && !reports_codes) _exit(1);
        part.iov_len = snprintf(marker, sizeof marker, "%cfxx %ld %ld %llu\n", 0,
                                (long)((used.ru_utime.tv_sec + used.ru_stime.tv_sec) * 1000000 +
                                       used.ru_utime.tv_usec + used.ru_stime.tv_usec),
                                (long)used.ru_maxrss, *steps);
        if (writev(1, &part, 1) < 0) _exit(1);
    }
}

/* Priority 101 runs before the program's own constructors. Each fork must run those itself, since
   they may read the input or seed a random generator from the clock. glibc and macOS pass a
   constructor the arguments of main. */
__attribute__((constructor(101))) static void before_constructors(int argc, char** argv) {
    const char* mode = getenv("FXX_FORK_SERVER");
    if (getenv("FXX_UNBUFFERED")) setvbuf(stdout, 0, _IONBF, 0); /* See custom/interactors.py. */
    if (!mode) return;
    steps = (unsigned long long*)mmap(0, 8, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANON, -1, 0);
    if (steps == MAP_FAILED) _exit(1);
    serve(*mode == 'a' ? argv + argc - 1 : 0, *mode == 'c');
}
