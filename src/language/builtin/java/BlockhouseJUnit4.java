import java.util.HashMap;
import java.util.Map;
import org.junit.runner.Description;
import org.junit.runner.Request;
import org.junit.runner.Runner;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.manipulation.NoTestsRemainException;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;
import org.junit.runner.notification.RunNotifier;

/** Runs classes of tests with JUnit 4, and reports on each test as it starts and ends. */
public final class BlockhouseJUnit4 extends RunListener {
    private final BlockhouseReport report;
    private final String stem;
    private final Map<Description, String> names = new HashMap<>();
    private final Map<String, Integer> counts = new HashMap<>();
    private boolean hasEnded;

    private BlockhouseJUnit4(BlockhouseReport report, String stem) {
        this.report = report;
        this.stem = stem;
    }

    public static void main(String[] arguments) throws Exception {
        BlockhouseReport report = new BlockhouseReport();
        report.write("ready");
        for (Map.Entry<String, String> file : report.classes.entrySet()) {
            report.write("setup", file.getKey());
            try {
                new BlockhouseJUnit4(report, file.getKey()).run(Class.forName(file.getValue()));
            } catch (NoTestsRemainException noneWanted) {
                continue;
            } catch (Throwable error) {
                report.fail(file.getKey(), error);
            }
        }
        report.finish();
    }

    private void run(Class<?> tests) throws NoTestsRemainException {
        Runner runner = Request.aClass(tests).getRunner();
        name(runner.getDescription(), tests.getName());
        if (!report.wanted.isEmpty()) {
            new Filter() {
                @Override
                public boolean shouldRun(Description test) {
                    boolean isWanted = report.wanted.contains(names.get(test));
                    for (Description inner : test.getChildren()) {
                        isWanted = isWanted || shouldRun(inner);
                    }
                    return isWanted;
                }

                @Override
                public String describe() {
                    return "the tests that are asked for";
                }
            }.apply(runner);
        }
        RunNotifier notifier = new RunNotifier();
        notifier.addListener(this);
        runner.run(notifier);
    }

    /** Parameters go by their number, since their text may come from the program. */
    private void name(Description test, String outer) {
        for (Description inner : test.getChildren()) {
            name(inner, outer);
        }
        String method = test.getMethodName();
        if (method == null || !test.isTest() || method.equals("initializationError")) {
            return;
        }
        String own = test.getClassName();
        StringBuilder name = new StringBuilder(stem).append('/');
        if (!own.equals(outer)) {
            name.append(own.substring(Math.max(own.lastIndexOf('.'), own.lastIndexOf('$')) + 1)).append('/');
        }
        int end = 0;
        while (end < method.length() && Character.isJavaIdentifierPart(method.charAt(end))) {
            end++;
        }
        String plain = name.append(method, 0, end).toString();
        int earlier = counts.getOrDefault(plain, 0);
        counts.put(plain, earlier + 1);
        names.put(test, end < method.length() ? name.append('[').append(earlier).append(']').toString() : plain);
    }

    @Override
    public void testStarted(Description test) {
        hasEnded = !names.containsKey(test);
        if (!hasEnded) {
            report.write("start", names.get(test));
        }
    }

    @Override
    public void testFailure(Failure failure) {
        hasEnded = true;
        report.fail(names.getOrDefault(failure.getDescription(), stem), failure.getException());
    }

    @Override
    public void testAssumptionFailure(Failure failure) {
        hasEnded = true;
        String name = names.getOrDefault(failure.getDescription(), stem);
        report.write("skipped", name, BlockhouseReport.said(failure.getException()));
    }

    @Override
    public void testIgnored(Description test) {
        report.write("skipped", names.getOrDefault(test, stem));
    }

    @Override
    public void testFinished(Description test) {
        if (!hasEnded) {
            report.write("passed", names.get(test));
        }
    }
}
