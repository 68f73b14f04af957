// Backtracking over the cells in row-major order. Only cells above and to the left can hold a
// blockhouse yet, so two scans decide whether a new one fits.

#include <algorithm>
#include <cstdio>

const char FREE = '.', WALL = 'X', BLOCKHOUSE = 'B';

int n, best;
char board[4][5];

bool fits(int row, int column) {
    if (board[row][column] != FREE) return false;
    for (int r = row - 1; r >= 0 && board[r][column] != WALL; r--) {
        if (board[r][column] == BLOCKHOUSE) return false;
    }
    for (int c = column - 1; c >= 0 && board[row][c] != WALL; c--) {
        if (board[row][c] == BLOCKHOUSE) return false;
    }
    return true;
}

void search(int cell, int count) {
    if (cell == n * n) {
        best = std::max(best, count);
        return;
    }
    int row = cell / n, column = cell % n;
    if (fits(row, column)) {
        board[row][column] = BLOCKHOUSE;
        search(cell + 1, count + 1);
        board[row][column] = FREE;
    }
    search(cell + 1, count);
}

int main() {
    while (std::scanf("%d", &n) == 1 && n != 0) {
        for (int row = 0; row < n; row++) {
            if (std::scanf("%4s", board[row]) != 1) return 1;
        }
        best = 0;
        search(0, 0);
        std::printf("%d\n", best);
    }
}
