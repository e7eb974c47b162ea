package class3;

import java.util.Scanner;

// Prints the one cell, from a million calls deep.
public class Deep {
    static int down(int depth, int value) {
        return depth == 0 ? value : Math.max(value, down(depth - 1, value));
    }

    public static void main(String[] words) {
        Scanner in = new Scanner(System.in);
        in.nextLine();
        System.out.println(down(1_000_000, in.nextInt()));
    }
}

// A learner's scratch class, which is not the one to run.
class T {
    public static void main(String[] words) {}
}
