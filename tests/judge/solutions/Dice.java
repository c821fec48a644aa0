package boj.simulation;

import java.util.Scanner;

public class Dice {
    // top, bottom, north, south, east, west
    static int[] face = new int[6];

    public static void main(String[] args) {
        int[] dx = {0, 0, 0, -1, 1}, dy = {0, 1, -1, 0, 0};
        int[] ahead = {0, 4, 5, 2, 3}, behind = {0, 5, 4, 3, 2};
        Scanner in = new Scanner(System.in);
        int n = in.nextInt(), m = in.nextInt(), x = in.nextInt(), y = in.nextInt(), k = in.nextInt();
        int[][] map = new int[n][m];
        for (int i = 0; i < n * m; i++) map[i / m][i % m] = in.nextInt();
        StringBuilder out = new StringBuilder();
        while (k-- > 0) {
            int command = in.nextInt(), nx = x + dx[command], ny = y + dy[command];
            if (nx < 0 || nx >= n || ny < 0 || ny >= m) continue;
            x = nx;
            y = ny;
            int top = face[0];
            face[0] = face[behind[command]];
            face[behind[command]] = face[1];
            face[1] = face[ahead[command]];
            face[ahead[command]] = top;
            if (map[x][y] == 0) map[x][y] = face[1];
            else { face[1] = map[x][y]; map[x][y] = 0; }
            out.append(face[0]).append('\n');
        }
        System.out.println(out);
    }
}
