// Runs a JVM program again and again in one JVM, by the protocol in exec/unix/client/in_process.rs.
//
// Each run has a class loader of its own, and so fresh static state, and the standard descriptors point at its
// files. Whatever cannot be made to behave as in a new JVM is refused, and then runs plainly.

import java.io.*;
import java.lang.reflect.*;
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.*;
import java.util.jar.JarFile;

public class BlockhouseHost {
    /** How a run ended. After any but the first, this JVM makes no more. */
    static final int ENDED = 0, LEFT_THREADS = 1, UNSURE = 2, REFUSED = 3;
    /** A class that names one of these could tell that it shares a JVM. */
    static final String[] REVEALING = {
        "addShutdownHook", "setSecurityManager", "getSystemClassLoader", "getSystemResource", "inheritedChannel",
        "java/lang/management", "setDefaultUncaughtExceptionHandler", "/dev/std", "/dev/fd", "/proc/",
    };
    /** These make sets and maps whose order a JVM draws once, as it starts. */
    static final String SALTED =
        "java/util/(Set|Map)\\.(of|ofEntries|copyOf)|java/util/stream/Collectors\\.toUnmodifiable(Set|Map)";
    static final FileDescriptor[] STANDARD = {FileDescriptor.in, FileDescriptor.out, FileDescriptor.err};
    static final Map<String, Program> PROGRAMS = new HashMap<>();

    static File[] files;
    static volatile int outcome, status;
    /** The lengths of its output and its error output when the program called `exit`, or null. */
    static volatile long[] lengthsAtExit;

    /** Unwinds the thread that called `exit`. */
    static class Exit extends Error {}

    /** Stands in for `System.exit`. What the program writes from here on does not count. */
    public static synchronized void exit(int code) {
        if (lengthsAtExit == null) {
            status = code & 255;
            lengthsAtExit = new long[] {files[1].length(), files[2].length()};
        }
        throw new Exit();
    }

    public static void main(String[] names) throws Exception {
        files = new File[] {new File(names[0]), new File(names[1]), new File(names[2])};
        InputStream requests = new FileInputStream(pointed(new FileDescriptor(), 0));
        OutputStream replies = new FileOutputStream(pointed(new FileDescriptor(), 1));
        Properties properties = (Properties) System.getProperties().clone();
        Locale locale = Locale.getDefault();
        byte[] request = new byte[1 << 16];
        replies.write(1);
        for (int length; (length = requests.read(request)) > 0; ) {
            System.setProperties((Properties) properties.clone());
            Locale.setDefault(locale);
            run(new String(request, 0, length, StandardCharsets.UTF_8).split("\0", -1));
            long[] lengths = lengthsAtExit != null ? lengthsAtExit : new long[] {files[1].length(), files[2].length()};
            replies.write(
                ByteBuffer.allocate(32).putLong(outcome).putLong(status).putLong(lengths[0]).putLong(lengths[1]).array());
        }
        Runtime.getRuntime().halt(0);
    }

    /** `words` are `-cp FOLDER CLASS ARGUMENT…` or `-jar FILE ARGUMENT…`. */
    static void run(String[] words) throws Exception {
        boolean isJar = words[0].equals("-jar");
        if (!PROGRAMS.containsKey(words[1])) {
            PROGRAMS.put(words[1], new Program(new File(words[1]), isJar ? null : words[2]));
        }
        Program program = PROGRAMS.get(words[1]);
        outcome = ENDED;
        status = 0;
        lengthsAtExit = null;
        openStreams();
        ThreadGroup group = new ThreadGroup("main") {
            @Override
            public void uncaughtException(Thread thread, Throwable error) {
                report(thread, error);
            }
        };
        String[] arguments = Arrays.copyOfRange(words, isJar ? 2 : 3, words.length);
        Thread main = new Thread(group, () -> callMain(program.mainClass, arguments), "main");
        main.setContextClassLoader(new Loader(program));
        main.start();
        awaitEnd(group);
        for (FileDescriptor descriptor : STANDARD) {
            new FileInputStream(descriptor).close();
        }
    }

    static void callMain(String name, String[] arguments) {
        Thread thread = Thread.currentThread();
        try {
            Class<?> entry = thread.getContextClassLoader().loadClass(name);
            Method main = Runtime.version().feature() < 25 ? entry.getMethod("main", String[].class) : mainOf(entry);
            main.setAccessible(true);
            Object instance = null;
            if (!Modifier.isStatic(main.getModifiers()) && Runtime.version().feature() >= 25) {
                Constructor<?> constructor = entry.getDeclaredConstructor();
                constructor.setAccessible(!Modifier.isPrivate(constructor.getModifiers()));
                instance = constructor.newInstance();
            }
            main.invoke(instance, Arrays.copyOf(new Object[] {arguments}, main.getParameterCount()));
        } catch (InvocationTargetException | ExceptionInInitializerError error) {
            report(thread, error instanceof Error ? error : error.getCause());
            status = lengthsAtExit == null ? 1 : status;
        } catch (Throwable error) {
            outcome = error instanceof Exit ? outcome : REFUSED;
        }
    }

    /** From Java 25, `main` need not be public or static, and need take no arguments. */
    static Method mainOf(Class<?> entry) throws NoSuchMethodException {
        try {
            return entry.getMethod("main", String[].class);
        } catch (NoSuchMethodException notPublic) {
            return Arrays.stream(entry.getDeclaredMethods())
                .filter(it -> it.getName().equals("main") && !Modifier.isPrivate(it.getModifiers()))
                .filter(it -> it.getParameterCount() == 0 || Arrays.equals(it.getParameterTypes(), new Class<?>[] {String[].class}))
                .max(Comparator.comparing(Method::getParameterCount))
                .orElseThrow(() -> notPublic);
        }
    }

    static void report(Thread thread, Throwable error) {
        if (error instanceof VirtualMachineError) {
            outcome = Math.max(outcome, UNSURE);
        } else if (lengthsAtExit == null) {
            System.err.print("Exception in thread \"" + thread.getName() + "\" ");
            error.printStackTrace();
        }
    }

    /** A JVM ends with its last thread that is no daemon, or at `exit`. */
    static void awaitEnd(ThreadGroup group) throws InterruptedException {
        for (int waitsSinceExit = 0; ; waitsSinceExit += lengthsAtExit == null ? 0 : 1) {
            Thread[] threads = new Thread[group.activeCount() + 8];
            int count = group.enumerate(threads);
            Optional<Thread> awaited = Arrays.stream(threads, 0, count).filter(it -> !it.isDaemon()).findAny();
            if (!awaited.isPresent() || waitsSinceExit > 4) {
                outcome = Math.max(outcome, count == 0 ? ENDED : LEFT_THREADS);
                return;
            }
            awaited.get().join(5);
        }
    }

    static void openStreams() throws Exception {
        for (int index = 0; index < 3; index++) {
            // The number is handed over, so that closing `file` leaves it open.
            try (RandomAccessFile file = new RandomAccessFile(files[index], index == 0 ? "r" : "rw")) {
                pointed(STANDARD[index], field("fd").getInt(file.getFD()));
                field("fd").setInt(file.getFD(), -1);
            }
        }
        System.setIn(new BufferedInputStream(new FileInputStream(FileDescriptor.in)));
        if (Runtime.version().feature() >= 25) {
            // `IO.readln` keeps a reader of the input that it first saw.
            Field reader = Class.forName("java.lang.IO").getDeclaredField("br");
            reader.setAccessible(true);
            reader.set(null, null);
        }
        System.setOut(new PrintStream(new BufferedOutputStream(new FileOutputStream(FileDescriptor.out), 128), true));
        System.setErr(new PrintStream(new BufferedOutputStream(new FileOutputStream(FileDescriptor.err), 128), true));
    }

    static FileDescriptor pointed(FileDescriptor descriptor, int number) throws Exception {
        field("fd").setInt(descriptor, number);
        field("closed").setBoolean(descriptor, false);
        field("parent").set(descriptor, null);
        field("otherParents").set(descriptor, null);
        return descriptor;
    }

    static Field field(String name) throws NoSuchFieldException {
        Field field = FileDescriptor.class.getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }

    static class Program {
        final URLClassLoader resources;
        final String mainClass;
        final Map<String, byte[]> classes = new HashMap<>();
        /** Keeps Kotlin's library between runs, since verifying it takes as long as starting a JVM. */
        final Loader library = new Loader(this);

        /** With no `mainClass`, `path` is a jar that names one. */
        Program(File path, String mainClass) throws IOException {
            resources = new URLClassLoader(new URL[] {path.toURI().toURL()}, null);
            try (JarFile jar = mainClass == null ? new JarFile(path) : null) {
                this.mainClass = jar == null ? mainClass : jar.getManifest().getMainAttributes().getValue("Main-Class");
            }
        }

        synchronized byte[] bytes(String name) throws IOException {
            if (!classes.containsKey(name)) {
                try (InputStream file = resources.getResourceAsStream(name.replace('.', '/') + ".class")) {
                    classes.put(name, file == null ? null : withOwnExit(file.readAllBytes()));
                }
            }
            return classes.get(name);
        }
    }

    static class Loader extends ClassLoader {
        final Program program;

        Loader(Program program) {
            super(ClassLoader.getPlatformClassLoader());
            this.program = program;
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            if (name.equals("BlockhouseHost")) {
                return BlockhouseHost.class;
            }
            // `kotlin.io` keeps what it has read of the input.
            if (this != program.library && name.startsWith("kotlin.") && !name.startsWith("kotlin.io.")) {
                return program.library.loadClass(name);
            }
            try {
                byte[] bytes = program.bytes(name);
                if (bytes != null) {
                    return defineClass(name, bytes, 0, bytes.length);
                }
                // The library looks for parts of itself that a jar need not have.
                if (name.startsWith("kotlin.")) {
                    throw new ClassNotFoundException(name);
                }
            } catch (IOException | RuntimeException error) {
                // Such a class is not run at all.
            }
            outcome = REFUSED;
            throw new ClassNotFoundException(name);
        }
    }

    /** The class file with `System.exit` pointed at ours, by two more entries in its constant pool. */
    static byte[] withOwnExit(byte[] file) throws IOException {
        ByteBuffer pool = ByteBuffer.wrap(file);
        int count = pool.getChar(8), end = 10;
        int[] starts = new int[count];
        String[] texts = new String[count];
        for (int index = 1; index < count; index++) {
            int tag = file[end];
            starts[index] = end + 1;
            if (tag == 1) {
                texts[index] = new String(file, end + 3, pool.getChar(end + 1), StandardCharsets.ISO_8859_1);
                end += 3 + texts[index].length();
            } else if (tag == 5 || tag == 6) {
                end += 9;
                index++;
            } else {
                end += tag == 15 ? 4 : tag == 7 || tag == 8 || tag == 16 || tag >= 19 ? 3 : 5;
            }
        }
        for (int index = 1; index < count; index++) {
            String text = texts[index];
            boolean isRefused = text != null && Arrays.stream(REVEALING).anyMatch(text::contains);
            int tag = starts[index] > 0 ? file[starts[index] - 1] : 0;
            // A method of a class, or of an interface.
            if (tag == 10 || tag == 11) {
                String owner = texts[pool.getChar(starts[pool.getChar(starts[index])])];
                String method = texts[pool.getChar(starts[pool.getChar(starts[index] + 2)])];
                if (owner.equals("java/lang/System") && method.equals("exit")) {
                    pool.putChar(starts[index], (char) (count + 1));
                }
                isRefused = owner.equals("java/lang/Runtime") && !method.equals("getRuntime")
                    || (owner + "." + method).matches(SALTED);
            }
            if (isRefused || count > 65000) {
                throw new IOException("it must run plainly");
            }
        }
        pool.putChar(8, (char) (count + 2));
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        out.write(file, 0, end);
        out.writeByte(1);
        out.writeUTF("BlockhouseHost");
        out.writeByte(7);
        out.writeShort(count);
        out.write(file, end, file.length - end);
        return bytes.toByteArray();
    }
}
