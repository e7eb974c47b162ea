// Right for robot, but a total of UNKNOWN is worked out again each time.
#include <stdio.h>

static int rows, cols, value[1000][1000], memo[1000][1000][3];

static int best(int r, int c, int came) {
    if (r == rows - 1 && c == cols - 1) return value[r][c];
    if (memo[r][c][came] != UNKNOWN) return memo[r][c][came];
    int most = -1000000000, next;
    if (r + 1 < rows && (next = best(r + 1, c, 0)) > most) most = next;
    if (came != 2 && c + 1 < cols && (next = best(r, c + 1, 1)) > most) most = next;
    if (came != 1 && c > 0 && (next = best(r, c - 1, 2)) > most) most = next;
    return memo[r][c][came] = most + value[r][c];
}

int main(void) {
    scanf("%d %d", &rows, &cols);
    for (int r = 0; r < rows; r++)
        for (int c = 0; c < cols; c++) {
            scanf("%d", &value[r][c]);
            memo[r][c][0] = memo[r][c][1] = memo[r][c][2] = UNKNOWN;
        }
    printf("%d\n", best(0, 0, 0));
}
