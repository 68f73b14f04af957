import java.lang.instrument.Instrumentation;
import java.lang.reflect.Field;
import java.util.Collections;

/** Fixes the order of `Set.of` and `Map.of`, which the JVM draws from the clock and has no option for. */
public final class BlockhouseSeeds {
    private BlockhouseSeeds() {}

    public static void premain(String options, Instrumentation jvm) {
        try {
            Module base = Object.class.getModule();
            Module own = BlockhouseSeeds.class.getModule();
            jvm.redefineModule(base, Collections.emptySet(),
                Collections.singletonMap("jdk.internal.misc", Collections.singleton(own)),
                Collections.emptyMap(), Collections.emptySet(), Collections.emptyMap());
            Class<?> collections = Class.forName("java.util.ImmutableCollections");
            // Since Java 15 the salt only says where iteration starts, so the sets that exist stay whole.
            put(collections.getDeclaredField("SALT32L"), "putLong", long.class, 0L);
            put(collections.getDeclaredField("REVERSE"), "putBoolean", boolean.class, true);
            // Machine code that was made while the JVM started has the old values in it.
            jvm.retransformClasses(collections.getDeclaredClasses());
            for (String iterator : new String[] {"$SetN$SetNIterator", "$MapN$MapNIterator"}) {
                jvm.retransformClasses(Class.forName(collections.getName() + iterator));
            }
        } catch (Exception | LinkageError otherVersion) {
            // The program runs all the same.
        }
    }

    private static void put(Field field, String setter, Class<?> type, Object value) throws Exception {
        Class<?> unsafe = Class.forName("jdk.internal.misc.Unsafe");
        Object instance = unsafe.getMethod("getUnsafe").invoke(null);
        Object base = unsafe.getMethod("staticFieldBase", Field.class).invoke(instance, field);
        Object offset = unsafe.getMethod("staticFieldOffset", Field.class).invoke(instance, field);
        unsafe.getMethod(setter, Object.class, long.class, type).invoke(instance, base, offset, value);
    }
}
