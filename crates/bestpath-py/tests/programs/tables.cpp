// Right for descent, but it keeps whole tables.
#include <algorithm>
#include <cstdio>
using namespace std;

int value[100001][3], high[100001][3], low[100001][3];

int main() {
    int rows;
    scanf("%d", &rows);
    for (int r = 1; r <= rows; r++)
        for (int c = 0; c < 3; c++) {
            scanf("%d", &value[r][c]);
            high[r][c] = value[r][c] + *max_element(high[r - 1] + max(c - 1, 0), high[r - 1] + min(c + 2, 3));
            low[r][c] = value[r][c] + *min_element(low[r - 1] + max(c - 1, 0), low[r - 1] + min(c + 2, 3));
        }
    printf("%d %d\n", *max_element(high[rows], high[rows] + 3), *min_element(low[rows], low[rows] + 3));
}
