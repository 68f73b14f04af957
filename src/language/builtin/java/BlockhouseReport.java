import java.io.ByteArrayOutputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** The tests that are asked for on standard input, and the records that answer that. */
final class BlockhouseReport {
    /** The class of each file of tests, by the file's stem. */
    final Map<String, String> classes = new LinkedHashMap<>();
    /** Empty for all. */
    final Set<String> wanted = new LinkedHashSet<>();
    /** The test that has begun and not ended, if one has. */
    String running;
    private final String key;
    private final PrintStream output = System.out;
    private final FileOutputStream channel = new FileOutputStream(FileDescriptor.err) {
        @Override
        public void close() {}
    };

    BlockhouseReport() throws IOException {
        ByteArrayOutputStream request = new ByteArrayOutputStream();
        try (FileInputStream input = new FileInputStream(FileDescriptor.in)) {
            byte[] buffer = new byte[8192];
            for (int count; (count = input.read(buffer)) > 0;) {
                request.write(buffer, 0, count);
            }
        }
        System.setIn(new java.io.ByteArrayInputStream(new byte[0]));
        System.setErr(new PrintStream(channel, true, "UTF-8"));
        String[] lines = request.toString("UTF-8").split("\n");
        key = lines[0];
        for (String line : lines) {
            String[] row = line.split("\t");
            if (row[0].equals("file")) {
                classes.put(row[1], row[2]);
            } else if (row[0].equals("test")) {
                wanted.add(row[1]);
            }
        }
    }

    synchronized void write(String... fields) {
        running = fields[0].equals("start") ? fields[1] : null;
        StringBuilder line = new StringBuilder(key);
        for (String field : fields) {
            String start = field.substring(0, Math.min(field.length(), 2000));
            line.append('\t').append(start.replace('\t', ' ').replace('\n', '\013'));
        }
        output.flush();
        try {
            channel.write(line.append('\n').toString().getBytes(StandardCharsets.UTF_8));
        } catch (IOException closed) {
            Runtime.getRuntime().halt(1);
        }
    }

    /** After a time-out or a want of memory the process ends, since what caused it may still be running. */
    void fail(String name, Throwable error) {
        String kind = error.getClass().getName();
        boolean isTimeout = kind.endsWith(".TestTimedOutException")
            || kind.equals("java.util.concurrent.TimeoutException") && said(error).contains(" timed out after ")
            || error instanceof AssertionError && said(error).contains("execution timed out after ");
        String outcome = isTimeout ? "timeout"
            : error instanceof OutOfMemoryError ? "memory"
            : error instanceof AssertionError ? "failed" : "error";
        boolean isWrapped = error instanceof ExceptionInInitializerError && error.getCause() != null;
        Throwable cause = isWrapped ? error.getCause() : error;
        String text = said(cause);
        if (outcome.equals("error") || text.isEmpty()) {
            text = cause.getClass().getSimpleName().concat(text.isEmpty() ? "" : ": ").concat(text);
        }
        StringBuilder trace = new StringBuilder("Exception in thread \"main\" ").append(text);
        String place = "";
        int frames = 0;
        for (StackTraceElement frame : cause.getStackTrace()) {
            String stem = String.valueOf(frame.getFileName()).replace(".java", "");
            if (classes.containsKey(stem)) {
                place = stem.concat(":").concat(String.valueOf(frame.getLineNumber()));
                break;
            } else if (frames++ < 8) {
                trace.append("\n\tat ").append(frame);
            }
        }
        boolean isLong = text.length() > 200;
        String detail = outcome.equals("error") ? trace.toString() : isLong ? text : "";
        write(outcome, name, text.replace("\r", "").replace("\n", "\\n"), place, detail);
        if (isTimeout || error instanceof OutOfMemoryError) {
            Runtime.getRuntime().halt(0);
        }
    }

    static String said(Throwable error) {
        try {
            return error.getMessage() == null ? "" : error.getMessage();
        } catch (RuntimeException broken) {
            return "";
        }
    }

    /** A thread that a test has left running would keep the process alive. */
    void finish() {
        write("done");
        Runtime.getRuntime().halt(0);
    }
}
