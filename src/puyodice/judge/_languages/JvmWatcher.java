package puyodice;

import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;

/** Samples the stack of a program that does not end, as watcher.py describes. */
public final class JvmWatcher {
    private static final int SAMPLES = 3000;
    private static final int DEEP = 900;
    private static final long MOST_MILLISECONDS = 1000;

    public static void main(String[] arguments) throws Exception {
        PrintStream report = System.err;
        PrintStream nowhere = new PrintStream(new OutputStream() {
            @Override
            public void write(int unused) {}
        });
        System.setOut(nowhere);
        System.setErr(nowhere);
        Thread program = Thread.currentThread();
        Thread watcher = new Thread(() -> watch(program, report));
        watcher.setDaemon(true);
        watcher.start();
        Method main = Class.forName(arguments[0]).getMethod("main", String[].class);
        main.setAccessible(true);
        main.invoke(null, (Object) new String[0]);
    }

    private static void watch(Thread program, PrintStream report) {
        try {
            Thread.sleep((long) (1000 * Double.parseDouble(System.getenv("PUYODICE_WATCH"))));
        } catch (InterruptedException stopped) {
            return;
        }
        for (Thread other : Thread.getAllStackTraces().keySet()) {
            boolean runs = other.getState() == Thread.State.RUNNABLE;
            if (runs && !linesOf(other).isEmpty()) program = other;
        }
        List<List<Integer>> samples = new ArrayList<>();
        long end = System.currentTimeMillis() + MOST_MILLISECONDS;
        do samples.add(linesOf(program));
        while (samples.size() < SAMPLES && System.currentTimeMillis() < end);
        report.println("puyodice-watch " + summary(samples).replaceAll("[^\\w ]", ""));
        Runtime.getRuntime().halt(0);
    }

    /** The outermost call whose line changes has the loop. */
    private static String summary(List<List<Integer>> samples) {
        List<Integer> first = samples.get(0);
        if (first.size() > DEEP) return "deep " + first.get(first.size() / 2);
        TreeSet<Integer> lines = new TreeSet<>();
        int shared = samples.stream().mapToInt(List::size).min().getAsInt();
        for (int depth = 0; depth < shared && lines.size() < 2; depth++) {
            lines.clear();
            for (List<Integer> sample : samples) lines.add(sample.get(depth));
        }
        return "moving " + lines;
    }

    /** The program's own calls, the outermost first. */
    private static List<Integer> linesOf(Thread thread) {
        List<Integer> lines = new ArrayList<>();
        for (StackTraceElement call : thread.getStackTrace()) {
            String name = call.getClassName();
            boolean isOwn = !name.startsWith("java.") && !name.startsWith("jdk.")
                    && !name.startsWith("sun.") && !name.startsWith("puyodice.");
            if (isOwn && call.getLineNumber() > 0) lines.add(0, call.getLineNumber());
        }
        return lines;
    }
}
