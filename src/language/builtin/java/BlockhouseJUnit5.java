import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.UniqueId;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.LauncherDiscoveryRequest;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs classes of tests with JUnit 5, and reports on each test as it starts and ends. */
public final class BlockhouseJUnit5 implements TestExecutionListener {
    private final BlockhouseReport report;
    private final String stem;
    /** By JUnit's own ids, and the other way round. */
    private final Map<String, String> names = new HashMap<>();
    private final Map<String, String> ids = new HashMap<>();

    private BlockhouseJUnit5(BlockhouseReport report, String stem) {
        this.report = report;
        this.stem = stem;
    }

    public static void main(String[] arguments) throws Exception {
        BlockhouseReport report = new BlockhouseReport();
        Launcher launcher = LauncherFactory.create();
        report.write("ready");
        for (Map.Entry<String, String> file : report.classes.entrySet()) {
            report.write("setup", file.getKey());
            try {
                new BlockhouseJUnit5(report, file.getKey()).run(launcher, file.getValue());
            } catch (Throwable error) {
                // JUnit gives up on an `OutOfMemoryError`, and says nothing of the test that threw it.
                report.fail(report.running == null ? file.getKey() : report.running, error);
            }
        }
        report.finish();
    }

    private static LauncherDiscoveryRequest request(List<DiscoverySelector> selectors) {
        return LauncherDiscoveryRequestBuilder.request().selectors(selectors)
            .filters(EngineFilter.includeEngines("junit-jupiter")).build();
    }

    private void run(Launcher launcher, String tests) throws ClassNotFoundException {
        List<DiscoverySelector> selectors = new ArrayList<>();
        selectors.add(DiscoverySelectors.selectClass(Class.forName(tests, false, getClass().getClassLoader())));
        TestPlan plan = launcher.discover(request(selectors));
        for (TestIdentifier engine : plan.getRoots()) {
            for (TestIdentifier outer : plan.getChildren(engine)) {
                name(plan, outer, stem);
            }
        }
        if (!report.wanted.isEmpty()) {
            selectors.clear();
        }
        for (String name : report.wanted) {
            String[] parts = name.replace("]", "").split("\\[");
            if (ids.containsKey(parts[0])) {
                selectors.add(DiscoverySelectors.selectUniqueId(numbered(UniqueId.parse(ids.get(parts[0])), parts)));
            }
        }
        launcher.execute(request(selectors), this);
    }

    /** The id of a test that `method` makes as it runs. Its numbers are the `parts` after the first. */
    private static UniqueId numbered(UniqueId method, String[] parts) {
        boolean isTemplate = method.getLastSegment().getType().equals("test-template");
        for (int at = 1; at < parts.length; at++) {
            String type = at + 1 < parts.length ? "dynamic-container" : "dynamic-test";
            method = method.append(isTemplate ? "test-template-invocation" : type, "#".concat(parts[at]));
        }
        return method;
    }

    /** A method keeps the types of its parameters only if another has its name. */
    private void name(TestPlan plan, TestIdentifier test, String name) {
        names.put(test.getUniqueId(), name);
        ids.put(name, test.getUniqueId());
        Map<String, Integer> counts = new HashMap<>();
        for (TestIdentifier inner : plan.getChildren(test)) {
            counts.put(plain(inner), counts.getOrDefault(plain(inner), 0) + 1);
        }
        for (TestIdentifier inner : plan.getChildren(test)) {
            String own = counts.get(plain(inner)) > 1 ? last(inner).replace("[", "Array") : plain(inner);
            name(plan, inner, name.concat("/").concat(own));
        }
    }

    private static String last(TestIdentifier test) {
        return UniqueId.parse(test.getUniqueId()).getLastSegment().getValue();
    }

    private static String plain(TestIdentifier test) {
        return last(test).split("\\(")[0];
    }

    private String nameOf(TestIdentifier test) {
        return names.getOrDefault(test.getUniqueId(), stem);
    }

    @Override
    public void dynamicTestRegistered(TestIdentifier test) {
        String maker = names.getOrDefault(test.getParentId().orElse(""), stem);
        names.put(test.getUniqueId(), maker.concat(last(test).replace('#', '[')).concat("]"));
    }

    @Override
    public void executionStarted(TestIdentifier test) {
        report.write(test.isTest() ? "start" : "setup", nameOf(test));
    }

    @Override
    public void executionSkipped(TestIdentifier test, String reason) {
        report.write("skipped", nameOf(test), String.valueOf(reason));
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        Throwable error = result.getThrowable().orElse(new AssertionError());
        if (result.getStatus() == TestExecutionResult.Status.FAILED) {
            report.fail(nameOf(test), error);
        } else if (result.getStatus() == TestExecutionResult.Status.ABORTED) {
            report.write("skipped", nameOf(test), BlockhouseReport.said(error));
        } else if (test.isTest()) {
            report.write("passed", nameOf(test));
        }
    }
}
