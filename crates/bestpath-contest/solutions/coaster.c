// A snake through every cell or, with two even sides, through all but the cheapest white one.
#include <stdio.h>

static int value[1000][1000];

static void repeat(char move, int count) {
    for (int i = 0; i < count; i++) putchar(move);
}

int main(void) {
    int rows, cols, least = 1000, skip_row = 0, skip_col = 0;
    scanf("%d %d", &rows, &cols);
    for (int r = 0; r < rows; r++)
        for (int c = 0; c < cols; c++) {
            scanf("%d", &value[r][c]);
            if ((r + c) % 2 == 1 && value[r][c] < least) least = value[r][c], skip_row = r, skip_col = c;
        }
    if (rows % 2 == 1) {
        for (int r = 0; r < rows; r++) repeat('D', r > 0), repeat(r % 2 == 0 ? 'R' : 'L', cols - 1);
    } else if (cols % 2 == 1) {
        for (int c = 0; c < cols; c++) repeat('R', c > 0), repeat(c % 2 == 0 ? 'D' : 'U', rows - 1);
    } else {
        int pair = skip_row / 2 * 2, turns = 0;
        for (int r = 0; r < pair; r++) repeat(r % 2 == 0 ? 'R' : 'L', cols - 1), putchar('D');
        for (int c = 0; c < cols; c++) {
            repeat('R', c > 0);
            if (c != skip_col) putchar(turns++ % 2 == 0 ? 'D' : 'U');
        }
        for (int r = pair + 2; r < rows; r++) putchar('D'), repeat(r % 2 == 0 ? 'L' : 'R', cols - 1);
    }
    putchar('\n');
}
