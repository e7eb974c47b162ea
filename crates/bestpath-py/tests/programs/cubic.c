// Right for robot, but it tries every column from which a cell's run may start.
#include <stdio.h>

static int value[1000], best[1000][1000];

int main(void) {
    int rows, cols;
    scanf("%d %d", &rows, &cols);
    for (int r = 0; r < rows; r++) {
        for (int c = 0; c < cols; c++) scanf("%d", &value[c]);
        for (int c = 0; c < cols; c++) {
            int most = r ? -1000000000 : value[c] + (c ? best[0][c - 1] : 0);
            for (int step = -1; r && step <= 1; step += 2)
                for (int k = c, run = 0; 0 <= k && k < cols; k += step) {
                    run += value[k];
                    if (run + best[r - 1][k] > most) most = run + best[r - 1][k];
                }
            best[r][c] = most;
        }
    }
    printf("%d\n", best[rows - 1][cols - 1]);
}
