// Two scans of each row, kept apart.
#include <stdio.h>

static int value[1000][1000], best[1000], from_left[1000], from_right[1000];

static int larger(int a, int b) { return a > b ? a : b; }

int main(void) {
    int rows, cols;
    scanf("%d %d", &rows, &cols);
    for (int r = 0; r < rows; r++)
        for (int c = 0; c < cols; c++) scanf("%d", &value[r][c]);
    best[0] = value[0][0];
    for (int c = 1; c < cols; c++) best[c] = best[c - 1] + value[0][c];
    for (int r = 1; r < rows; r++) {
        from_left[0] = best[0] + value[r][0];
        for (int c = 1; c < cols; c++) from_left[c] = larger(from_left[c - 1], best[c]) + value[r][c];
        from_right[cols - 1] = best[cols - 1] + value[r][cols - 1];
        for (int c = cols - 2; c >= 0; c--) from_right[c] = larger(from_right[c + 1], best[c]) + value[r][c];
        for (int c = 0; c < cols; c++) best[c] = larger(from_left[c], from_right[c]);
    }
    printf("%d\n", best[cols - 1]);
}
