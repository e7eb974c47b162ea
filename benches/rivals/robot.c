// Tuned scalar C with rolling rows.
#include "fast_input.h"

int main(void) {
    int rows = next_int(), cols = next_int();
    int *best = malloc(3 * cols * sizeof *best), *value = best + cols, *from_left = value + cols;
    for (int c = 0, sum = 0; c < cols; c++) best[c] = sum += next_int();
    while (--rows) {
        int run = best[0];
        for (int c = 0; c < cols; c++) value[c] = next_int(), from_left[c] = run = MAX(run, best[c]) + value[c];
        run = best[cols - 1];
        for (int c = cols - 1; c >= 0; c--) run = MAX(run, best[c]) + value[c], best[c] = MAX(run, from_left[c]);
    }
    printf("%d\n", best[cols - 1]);
}
