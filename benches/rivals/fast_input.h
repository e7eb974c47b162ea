// A read buffer and an integer parser, as tuned contest solutions have.
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define MIN(a, b) ((a) < (b) ? (a) : (b))

static char buffer[1 << 16], *at = buffer, *end = buffer;

static inline int next_byte(void) {
    if (at == end) {
        ssize_t count = read(0, buffer, sizeof buffer);
        if (count <= 0) return -1;
        at = buffer, end = buffer + count;
    }
    return *at++;
}

static inline int next_int(void) {
    int byte = next_byte(), value = 0, sign = 1;
    while (byte != -1 && byte < '-') byte = next_byte();
    if (byte == '-') sign = -1, byte = next_byte();
    for (; byte >= '0'; byte = next_byte()) value = value * 10 + byte - '0';
    return sign * value;
}
