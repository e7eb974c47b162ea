// One row of each total is enough.
#include <stdio.h>

static int larger(int a, int b) { return a > b ? a : b; }
static int smaller(int a, int b) { return a < b ? a : b; }

int main(void) {
    int rows, high[3] = {0, 0, 0}, low[3] = {0, 0, 0};
    scanf("%d", &rows);
    for (int r = 0; r < rows; r++) {
        int value[3];
        for (int c = 0; c < 3; c++) scanf("%d", &value[c]);
        int high_left = larger(high[0], high[1]), high_right = larger(high[1], high[2]);
        int low_left = smaller(low[0], low[1]), low_right = smaller(low[1], low[2]);
        high[0] = value[0] + high_left;
        high[1] = value[1] + larger(high_left, high_right);
        high[2] = value[2] + high_right;
        low[0] = value[0] + low_left;
        low[1] = value[1] + smaller(low_left, low_right);
        low[2] = value[2] + low_right;
    }
    int most = 0, least = 900000;
    for (int c = 0; c < 3; c++) most = larger(most, high[c]), least = smaller(least, low[c]);
    printf("%d %d\n", most, least);
}
