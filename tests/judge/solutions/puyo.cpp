#include <algorithm>
#include <iostream>
#include <string>
#include <vector>
using namespace std;

vector<string> board(12);

void take(int r, int c, char color, vector<pair<int, int>> &group) {
    if (r < 0 || r >= 12 || c < 0 || c >= 6 || board[r][c] != color) return;
    board[r][c] = '.';
    group.push_back({r, c});
    take(r - 1, c, color, group);
    take(r + 1, c, color, group);
    take(r, c - 1, color, group);
    take(r, c + 1, color, group);
}

int main() {
#ifndef ONLINE_JUDGE
    freopen("input.txt", "r", stdin);
#endif
    for (string &row : board) cin >> row;
    for (int chains = 0;; chains++) {
        bool popped = false;
        for (int r = 0; r < 12; r++)
            for (int c = 0; c < 6; c++) {
                char color = board[r][c];
                if (color == '.') continue;
                vector<pair<int, int>> group;
                take(r, c, color, group);
                if (group.size() >= 4) popped = true;
                else for (auto [y, x] : group) board[y][x] = color;
            }
        if (!popped) {
            cout << chains;
            return 0;
        }
        for (int c = 0; c < 6; c++)
            for (int r = 11, landing = 11; r >= 0; r--)
                if (board[r][c] != '.') swap(board[r][c], board[landing--][c]);
    }
}
