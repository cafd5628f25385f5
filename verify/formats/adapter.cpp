// Lets the testlib checker below serve as an ICPC output validator too. It includes no header, and
// renames what it takes from the C library, so that no name of the checker's can clash.
namespace fxx_adapter {
int open_file(const char *, int, ...) __asm__("open");
int create(const char *, unsigned) __asm__("creat");
long read_some(int, void *, unsigned long) __asm__("read");
long write_some(int, const void *, unsigned long) __asm__("write");
int redirect(int, int) __asm__("dup2");
int split() __asm__("fork");
int wait_for(int, int *, int) __asm__("waitpid");
int erase(const char *) __asm__("unlink");
double to_number(const char *, char **) __asm__("strtod");
void leave(int) __asm__("_exit");

static char output[4200], message[4200], text[65536];

// What one run of the checker said. Without `quitp` or `_pc`, the credit is negative.
struct Verdict { int code; double credit; bool is_percent; };

// The number after these words at the start of a line of the message, or -1.
static double number_after(const char *words) {
    unsigned long size = __builtin_strlen(words);
    for (const char *at = text; *at; at++)
        if ((at == text || at[-1] == '\n') && !__builtin_strncmp(at, words, size))
            return to_number(at + size, 0);
    return -1;
}

// It forks. In the child it returns false, so that the checker's own main runs on `judged`.
static bool ask(char **arguments, char *judged, Verdict &verdict) {
    int log = create(message, 0644), child = split(), status;
    if (child == 0) {
        redirect(log, 2);
        arguments[3] = arguments[2];
        arguments[2] = judged;
        return false;
    }
    if (child < 0 || wait_for(child, &status, 0) < 0 || (status & 127)) leave(1);
    long size = read_some(open_file(message, 0), text, sizeof text - 1);
    text[size > 0 ? size : 0] = 0;
    verdict.code = status >> 8;
    verdict.credit = number_after("partially correct (");
    verdict.is_percent = verdict.credit >= 0;
    if (!verdict.is_percent && verdict.code == 7) verdict.credit = number_after("points ");
    return true;
}

static bool is_blank(const char *path) {
    int file = open_file(path, 0);
    for (char c; read_some(file, &c, 1) == 1;)
        if (c > ' ' || c < 0) return false;
    return true;
}

// glibc gives a constructor main's arguments: input, answer and feedback folder.
__attribute__((constructor(101))) static void adapt(int count, char **arguments) {
    if (count < 4) return;
    __builtin_snprintf(output, sizeof output, "%s/team_output.txt", arguments[3]);
    __builtin_snprintf(message, sizeof message, "%s/judgemessage.txt", arguments[3]);
    int copy = create(output, 0644);
    if (copy < 0) return;  // It is no folder, so the call is in testlib's own way, as on Hydro.
    for (long size; (size = read_some(0, text, sizeof text)) != 0;)
        if (size < 0 || write_some(copy, text, size) != size) leave(1);
    Verdict got, best = {0, -1, false};
    if (!ask(arguments, output, got)) return;
    erase(output);
    int code = got.code;
    if (got.credit < 0) leave(code == 0 ? 42 : code == 1 || code == 2 || code == 4 || code == 8 ? 43 : 1);
    // Full credit is what the checker gives the answer. Less is a wrong answer.
    bool has_answer = !is_blank(arguments[2]);
    __builtin_snprintf(message, sizeof message, "%s/answer_message.txt", arguments[3]);
    if (has_answer && !ask(arguments, arguments[2], best)) return;
    erase(message);
    if (best.credit >= 0) leave(got.credit >= best.credit && best.credit > 0 ? 42 : 43);
    if (got.is_percent || got.credit == 0 || got.credit == 100) leave(got.credit >= 100 ? 42 : 43);
    leave(got.credit == 1 || got.credit > 100 || !has_answer ? 1 : 43);  // 1 is the judge's error.
}
}

