import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;

/** Frog, with a fault: a state that has spent the free jump still marks its lines as opened. */
public final class Wrong {
    private final InputStream in = new BufferedInputStream(System.in);
    private final int rows = readNumber();
    private final int columns = readNumber();
    /** For each state, one more than its jumps; 0 until it is reached. */
    private final int[] reachedAt = new int[2 * rows * columns];
    private final int[] queue = new int[reachedAt.length];
    private int queued;

    private Wrong() throws IOException { }

    private int readNumber() throws IOException {
        int number = 0;
        for (int digit = in.read(); digit >= '0' || number == 0 && digit >= 0; digit = in.read()) {
            number = digit >= '0' ? number * 10 + digit - '0' : 0;
        }
        return number;
    }

    private void land(int row, int column, int spent, int at) {
        int state = 2 * (row * columns + column) + spent;
        if (row >= 0 && row < rows && column >= 0 && column < columns && reachedAt[state] == 0) {
            reachedAt[state] = at;
            queue[queued++] = state;
        }
    }

    private int fewestJumps() throws IOException {
        land(readNumber() - 1, readNumber() - 1, 0, 1);
        int home = (readNumber() - 1) * columns + readNumber() - 1;
        int[] lengths = new int[rows * columns];
        for (int cell = 0; cell < lengths.length; cell++) {
            lengths[cell] = readNumber();
        }
        boolean[] rowOpened = new boolean[rows];
        boolean[] columnOpened = new boolean[columns];
        for (int head = 0; head < queued; head++) {
            int cell = queue[head] / 2;
            int spent = queue[head] % 2;
            int row = cell / columns;
            int column = cell % columns;
            int next = reachedAt[queue[head]] + 1;
            if (cell == home) {
                return next - 2;
            }
            for (int step = -lengths[cell]; step <= lengths[cell]; step += 2 * lengths[cell]) {
                land(row + step, column, spent, next);
                land(row, column + step, spent, next);
            }
            if (spent == 0) {
                for (int other = 0; other < columns && !rowOpened[row]; other++) {
                    land(row, other, 1, next);
                }
                for (int other = 0; other < rows && !columnOpened[column]; other++) {
                    land(other, column, 1, next);
                }
            }
            rowOpened[row] = true;
            columnOpened[column] = true;
        }
        return -1;
    }

    public static void main(String[] arguments) throws IOException {
        System.out.println(new Wrong().fewestJumps());
    }
}
