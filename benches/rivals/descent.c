// Tuned scalar C with the totals in registers.
#include "fast_input.h"

int main(void) {
    int h0 = 0, h1 = 0, h2 = 0, l0 = 0, l1 = 0, l2 = 0;
    for (int rows = next_int(); rows--;) {
        int a = next_int(), b = next_int(), c = next_int();
        int hl = MAX(h0, h1), hr = MAX(h1, h2), ll = MIN(l0, l1), lr = MIN(l1, l2);
        h0 = a + hl, h1 = b + MAX(hl, hr), h2 = c + hr;
        l0 = a + ll, l1 = b + MIN(ll, lr), l2 = c + lr;
    }
    printf("%d %d\n", MAX(h0, MAX(h1, h2)), MIN(l0, MIN(l1, l2)));
}
