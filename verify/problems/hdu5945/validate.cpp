// Checks one input file on stdin, byte for byte. Exits 42 if it is legal and 43 if not.
#include <cstdio>
#include <cstdlib>

const int MAX_CASES = @CASES@, MAX_VALUE = @VALUE@;
int line = 1;

void require(bool holds, const char *cause) {
    if (holds) return;
    fprintf(stderr, "line %d: %s\n", line, cause);
    exit(43);
}

int number(int low, int high, char then) {
    int value = 0, digits = 0, c;
    for (; (c = getchar()) >= '0' && c <= '9'; digits++) {
        require(digits == 0 || value > 0, "a number has a leading zero");
        value = value * 10 + (c - '0');
        require(value <= high, "a number is too large");
    }
    require(digits > 0, "expected a number");
    require(value >= low, "a number is too small");
    require(c == then, then == ' ' ? "expected one space" : "expected the line to end with LF");
    return value;
}

int main() {
    int cases = number(1, MAX_CASES, '\n');
    for (line++; cases--; line++) {
        int x = number(1, MAX_VALUE, ' ');
        int k = number(1, MAX_VALUE, ' ');
        int t = number(0, MAX_VALUE, '\n');
        while (k > 1 && x % k == 0) x /= k;
        require(t > 0 || x == 1, "with t = 0, X must be a power of k");
    }
    require(getchar() == EOF, "expected the end of the file");
    return 42;
}
