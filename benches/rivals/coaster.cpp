// The textbook solution: cin, and a string of moves.
#include <iostream>
#include <string>
using namespace std;

static int joy[1000][1000];

int main() {
    int rows, cols;
    cin >> rows >> cols;
    int least = 1 << 30, skipRow = 0, skipCol = 0;
    for (int r = 0; r < rows; r++)
        for (int c = 0; c < cols; c++) {
            cin >> joy[r][c];
            if ((r + c) % 2 && joy[r][c] < least) least = joy[r][c], skipRow = r, skipCol = c;
        }
    string path;
    if (rows % 2) {
        for (int r = 0; r < rows; r++) path += string(cols - 1, r % 2 ? 'L' : 'R') + "D";
    } else if (cols % 2) {
        for (int c = 0; c < cols; c++) path += string(rows - 1, c % 2 ? 'U' : 'D') + "R";
    } else {
        int pair = skipRow / 2 * 2;
        for (int r = 0; r < pair; r++) path += string(cols - 1, r % 2 ? 'L' : 'R') + "D";
        bool down = true;
        for (int c = 0; c < cols; c++) {
            if (c != skipCol) path += down ? 'D' : 'U', down = !down;
            path += c + 1 < cols ? 'R' : 'D';
        }
        for (int r = pair + 2; r < rows; r++) path += string(cols - 1, r % 2 ? 'R' : 'L') + "D";
    }
    path.pop_back();
    cout << path << "\n";
}
