// Accepts only the inputs that fxx drew for this package, since it knows no other rule of theirs.
// Replace it with a validator of the format before you add a test by hand.
#include <cstdint>
#include <cstdio>

const uint64_t KNOWN[][2] = {
@KNOWN@
};

int main() {
    uint64_t length = 0;
    uint32_t crc = ~0u;
    for (int c; (c = getchar()) != EOF; length++) {
        crc ^= c;
        for (int bit = 0; bit < 8; bit++) crc = (crc >> 1) ^ (crc & 1 ? 0xEDB88320u : 0);
    }
    for (auto &known : KNOWN)
        if (known[0] == length && known[1] == (uint32_t)~crc) return 42;
    puts("This is not one of the inputs that fxx drew.");
    return 43;
}
