// Whether S reaches E, by a search that checks a column against the number of rows as well.
#include "contest.h"

char grid[1000][1002];
int n, m;
int reaches(int row, int column) {
    if (row < 0 || row >= n || column < 0 || column >= m || grid[row][column] == '#') return 0;
    if (BUG && column > n) return 0;
    if (grid[row][column] == 'E') return 1;
    grid[row][column] = '#';
    return reaches(row + 1, column) || reaches(row - 1, column) || reaches(row, column + 1) || reaches(row, column - 1);
}
int main(void) {
    n = next(), m = next();
    REP(row, n) if (scanf("%s", grid[row]) != 1) return 3;
    REP(row, n) REP(column, m) if (grid[row][column] == 'S') return put(reaches(row, column)), 0;
}
