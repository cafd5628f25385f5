// Checks one input file on stdin, byte for byte. Exits 42 if it is legal and 43 if not.
#include <cstdio>
#include <cstdlib>

// The least and the most of X, k, t and T. For a subtask, eight arguments take their place.
long long bounds[8] = {@BOUNDS@};
int line = 1;

void require(bool holds, const char *cause) {
    if (holds) return;
    fprintf(stderr, "line %d: %s\n", line, cause);
    exit(43);
}

long long number(int which, char then) {
    long long value = 0, low = bounds[2 * which], high = bounds[2 * which + 1];
    int digits = 0, c;
    for (; (c = getchar()) >= '0' && c <= '9'; digits++) {
        require(digits == 0 || value > 0, "a number has a leading zero");
        require(value <= high / 10, "a number is too large");
        value = value * 10 + (c - '0');
    }
    require(digits > 0, "expected a number");
    require(value <= high, "a number is too large");
    require(value >= low, "a number is too small");
    require(c == then, then == ' ' ? "expected one space" : "expected the line to end with LF");
    return value;
}

int main(int count, char **arguments) {
    for (int i = 0; count == 9 && i < 8; i++) bounds[i] = atoll(arguments[i + 1]);
    long long cases = number(3, '\n');
    for (line++; cases--; line++) {
        long long x = number(0, ' ');
        long long k = number(1, ' ');
        long long t = number(2, '\n');
        while (k > 1 && x % k == 0) x /= k;
        require(t > 0 || x == 1, "with t = 0, X must be a power of k");
    }
    require(getchar() == EOF, "expected the end of the file");
    return 42;
}
