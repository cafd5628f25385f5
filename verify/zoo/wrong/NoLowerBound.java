// RE: subtracts without stopping at 1, and so indexes below the array.
import java.util.Scanner;

public class NoLowerBound {
    static final int[] dist = new int[1000001], queue = new int[1000001];

    static int solve(int x, int k, int t) {
        java.util.Arrays.fill(dist, 0, x + 1, -1);
        int head = 0, tail = 0;
        dist[x] = 0;
        queue[tail++] = x;
        while (dist[1] < 0) {
            int v = queue[head++];
            if (v % k == 0 && dist[v / k] < 0) dist[queue[tail++] = v / k] = dist[v] + 1;
            for (int u = v - t; dist[u] < 0; u++) dist[queue[tail++] = u] = dist[v] + 1;
        }
        return dist[1];
    }

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        for (int cases = in.nextInt(); cases > 0; cases--)
            System.out.println(solve(in.nextInt(), in.nextInt(), in.nextInt()));
    }
}
