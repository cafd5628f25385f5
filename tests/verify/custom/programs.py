"""Checkers and a generator for the task "print the sum of n numbers, plus 0, 1 or 2"."""

CHECK = """def check(input, expected, actual):
    return 0 <= int(actual) - int(expected) <= 2
"""
CHECKER = """#include <cstdio>
int main(int argc, char **argv) {
    long long n, got, wanted;
    if (argc != 4 || fscanf(fopen(argv[1], "r"), "%lld", &n) != 1 || n < 1) return 3;
    if (fscanf(fopen(argv[2], "r"), "%lld", &got) != 1) return 2;
    if (fscanf(fopen(argv[3], "r"), "%lld", &wanted) != 1) return 3;
    if (got >= wanted && got <= wanted + 2) return 0;
    fprintf(stderr, "wrong answer off by %lld\\n", got - wanted);
    return 1;
}
"""
GENERATOR = """#include <stdio.h>
#include <stdlib.h>
int main(int argc, char **argv) {
    srand(atoi(argv[1]));
    int n = 1 + rand() % 40;
    printf("%d\\n", n);
    while (n--) printf("%d ", rand() % 1000);
}
"""

# A checker that maps the outputs 0 to 7 to testlib's messages and exit codes for partial credit.
# Its globals clash with <unistd.h> on purpose, to test the adapter that packages wrap it in.
CREDITING = r"""#include <cstdio>
int link, pipe;
int main(int, char **args) {
    const char *words[] = {"ok fine", "points 1.0 x", "points 100", "partially correct (100) all",
        "partially correct (0) none", "partially correct (50) half", "points 1.05",
        "points 1 and 2 meet"};
    int codes[] = {0, 7, 7, 100, 0, 50, 7, 1}, n = 4;
    fscanf(fopen(args[2], "r"), "%d", &n);
    fprintf(stderr, "%s\n", words[n]);
    return codes[n];
}
"""
