// The textbook solution: cin, and one row of each total.
#include <algorithm>
#include <iostream>
using namespace std;

int main() {
    int rows, high[3] = {}, low[3] = {};
    cin >> rows;
    while (rows--) {
        int a, b, c;
        cin >> a >> b >> c;
        int highLeft = max(high[0], high[1]), highRight = max(high[1], high[2]);
        int lowLeft = min(low[0], low[1]), lowRight = min(low[1], low[2]);
        high[0] = a + highLeft, high[1] = b + max(highLeft, highRight), high[2] = c + highRight;
        low[0] = a + lowLeft, low[1] = b + min(lowLeft, lowRight), low[2] = c + lowRight;
    }
    cout << *max_element(high, high + 3) << " " << *min_element(low, low + 3) << "\n";
}
