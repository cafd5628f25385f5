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
void leave(int) __asm__("_exit");

static char output[4200], message[4200], text[65536];

static bool is_digit(char c) { return c == '.' || (c >= '0' && c <= '9'); }

// Whether a line of the message starts with these words, and no number among them goes on.
static bool says(const char *words) {
    unsigned long size = __builtin_strlen(words);
    for (const char *at = text; *at; at++)
        if ((at == text || at[-1] == '\n') && !__builtin_strncmp(at, words, size))
            if (!is_digit(words[size - 1]) || !is_digit(at[size])) return true;
    return false;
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
    int log = create(message, 0644), child = split(), status;
    if (child == 0) {
        redirect(log, 2);
        arguments[3] = arguments[2];
        arguments[2] = output;
        return;
    }
    if (child < 0 || wait_for(child, &status, 0) < 0 || (status & 127)) leave(1);
    erase(output);
    long size = read_some(open_file(message, 0), text, sizeof text - 1);
    text[size > 0 ? size : 0] = 0;
    // Partial credit is a wrong answer, and full credit is not.
    int code = status >> 8;
    if (says("partially correct (")) leave(says("partially correct (100)") ? 42 : 43);
    bool is_full = says("points 1") || says("points 1.0") || says("points 100") || says("points 100.0");
    if (code == 7 && says("points ")) leave(is_full ? 42 : 43);
    leave(code == 0 ? 42 : code == 1 || code == 2 || code == 4 || code == 8 ? 43 : 1);
}
}

