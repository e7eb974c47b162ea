// The textbook solution: unsynchronised cin, and a table of totals.
#include <algorithm>
#include <iostream>
using namespace std;

static int value[1000][1000], best[1000][1000], fromLeft[1000], fromRight[1000];

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int rows, cols;
    cin >> rows >> cols;
    for (int r = 0; r < rows; r++)
        for (int c = 0; c < cols; c++) cin >> value[r][c];
    for (int c = 0; c < cols; c++) best[0][c] = value[0][c] + (c ? best[0][c - 1] : 0);
    for (int r = 1; r < rows; r++) {
        fromLeft[0] = best[r - 1][0] + value[r][0];
        for (int c = 1; c < cols; c++) fromLeft[c] = max(fromLeft[c - 1], best[r - 1][c]) + value[r][c];
        fromRight[cols - 1] = best[r - 1][cols - 1] + value[r][cols - 1];
        for (int c = cols - 2; c >= 0; c--) fromRight[c] = max(fromRight[c + 1], best[r - 1][c]) + value[r][c];
        for (int c = 0; c < cols; c++) best[r][c] = max(fromLeft[c], fromRight[c]);
    }
    cout << best[rows - 1][cols - 1] << "\n";
}
