// Try each cell without a gun and then with one, and count the guns at each leaf.
//
// As published, with three faults that nearly cancel, so that it is right on three boards in four:
// 1. The upward scan, and the leftward one too, increments its index, so it looks down (right).
// 2. The counter is reset for each board, not at each leaf.
// 3. A gun is never taken off the board.

#include <cstdio>
#include <cstring>

enum Cell { WALL, FREE, GUN };

int n, guns, best;
Cell board[5][5];  // Zeroed for each board, so everything outside it reads as wall.
bool marked[16];

bool fits(int row, int column) {
    if (board[row][column] == WALL) return false;
    for (int up = row; up >= 0 && board[up][column] != WALL; up++) {
        if (board[up][column] == GUN) return false;
    }
    for (int left = column; left >= 0 && board[row][left] != WALL; left++) {
        if (board[row][left] == GUN) return false;
    }
    return true;
}

void search(int m) {
    if (m == n * n) {
        for (int i = 0; i < n * n; i++) guns += marked[i];
        if (guns > best) best = guns;
        return;
    }
    int row = m / n, column = m % n;
    marked[m] = false;
    search(m + 1);
    if (fits(row, column)) {
        board[row][column] = GUN;
        marked[m] = true;
        search(m + 1);
    }
}

int main() {
    while (std::scanf("%d", &n) == 1 && n != 0) {
        std::memset(board, 0, sizeof board);
        for (int row = 0; row < n; row++) {
            char line[5];
            if (std::scanf("%4s", line) != 1) return 1;
            for (int column = 0; column < n; column++) {
                if (line[column] == '.') board[row][column] = FREE;
            }
        }
        guns = best = 0;
        search(0);
        std::printf("%d\n", best);
    }
}
