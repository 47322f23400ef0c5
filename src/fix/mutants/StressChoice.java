/**
 * Follows a source that holds many edits. The program's arguments are the slot whose edit is to be
 * run, the number of that edit, and the milliseconds of CPU time that it may take. Slot 0 is the
 * unedited program, and slot -1 prints each slot that it reaches.
 *
 * <p>It imports nothing, since no import may follow the program's own classes.
 */
final class StressChoice {
    static int edit;
    private static final int TICKS_PER_LOOK = 1024;
    private static int slot;
    private static int ticks;
    private static long nanoseconds = Long.MAX_VALUE;
    private static long start;
    private static java.util.BitSet reached;

    private StressChoice() { }

    /** Ends the program, and leaves the JVM to the next run. */
    static final class Exit extends java.lang.Error {
        private static final long serialVersionUID = 1;
    }

    /** Returns the arguments that the program itself is to see. */
    static String[] choose(String[] arguments) {
        if (arguments.length == 3) {
            slot = Integer.parseInt(arguments[0]);
            edit = Integer.parseInt(arguments[1]);
            nanoseconds = Long.parseLong(arguments[2]) * 1_000_000;
            reached = new java.util.BitSet();
        }
        return new String[0];
    }

    static boolean at(int place) {
        tick();
        if (slot < 0 && !reached.get(place)) {
            reached.set(place);
            System.out.println("\n@reached ".concat(Integer.toString(place)));
            System.out.flush();
        }
        return place == slot;
    }

    /** Nothing outside can stop a thread, so each round of a loop and each call comes here. */
    static void tick() {
        if (++ticks % TICKS_PER_LOOK != 0) {
            return;
        }
        long now = java.lang.management.ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
        if (start == 0) {
            start = now;
        }
        if (now - start > nanoseconds) {
            ticks--;
            throw new java.lang.Error("out of time");
        }
    }

    static void exit(int status) {
        throw status == 0 ? new Exit() : new java.lang.Error("exit");
    }
}
