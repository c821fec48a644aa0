import java.io.*;
import java.util.*;

public class Puyo {
    static char[][] board = new char[12][];

    static void take(int r, int c, char color, List<int[]> group) {
        if (r < 0 || r >= 12 || c < 0 || c >= 6 || board[r][c] != color) return;
        board[r][c] = '.';
        group.add(new int[] {r, c});
        take(r - 1, c, color, group);
        take(r + 1, c, color, group);
        take(r, c - 1, color, group);
        take(r, c + 1, color, group);
    }

    static boolean pop() {
        boolean popped = false;
        for (int r = 0; r < 12; r++)
            for (int c = 0; c < 6; c++) {
                char color = board[r][c];
                if (color == '.') continue;
                List<int[]> group = new ArrayList<>();
                take(r, c, color, group);
                if (group.size() >= 4) popped = true;
                else for (int[] cell : group) board[cell[0]][cell[1]] = color;
            }
        return popped;
    }

    public static void main(String[] args) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        for (int r = 0; r < 12; r++) board[r] = in.readLine().toCharArray();
        int chains = 0;
        for (; pop(); chains++)
            for (int c = 0; c < 6; c++)
                for (int r = 11, landing = 11; r >= 0; r--) {
                    char puyo = board[r][c];
                    board[r][c] = '.';
                    if (puyo != '.') board[landing--][c] = puyo;
                }
        System.out.println(chains);
    }
}
