/* Stands in for the library of GCC's -fsanitize=undefined, which MinGW lacks. The compiler puts the checks in the program,
   and calls one of these when one fails. It reports as that library does, and stops. This is C and C++ alike. */
#pragma GCC diagnostic ignored "-Wmissing-declarations"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* What every check's description starts with. */
struct blockhouse_place {
    const char *file;
    unsigned line, column;
};

static void blockhouse_stop(const void *check, const char *cause) {
    const struct blockhouse_place *place = (const struct blockhouse_place *)check;
    const char *options = getenv("UBSAN_OPTIONS");
    fprintf(stderr, "%s:%u:%u: runtime error: %s\n", place->file, place->line, place->column, cause);
    fflush(stderr);
    if (options && strstr(options, "abort_on_error=1")) __builtin_trap();
    _exit(1);
}

/* They are named by their symbols, since the compiler knows these names with other parameters. */
#define QUOTED(prefix) #prefix
#define PREFIX(prefix) QUOTED(prefix)
#define SYMBOL(name) __asm__(PREFIX(__USER_LABEL_PREFIX__) "__ubsan_" name)
#define HANDLER(name, cause) \
    void blockhouse_##name(const void *) SYMBOL("handle_" #name); \
    __attribute__((used)) void blockhouse_##name(const void *check) { blockhouse_stop(check, cause); }
#define CHECK(name, cause) HANDLER(name, cause) HANDLER(name##_abort, cause)

CHECK(add_overflow, "signed integer overflow in an addition")
CHECK(sub_overflow, "signed integer overflow in a subtraction")
CHECK(mul_overflow, "signed integer overflow in a multiplication")
CHECK(negate_overflow, "signed integer overflow in a negation")
CHECK(divrem_overflow, "division by zero, or of the least integer by -1")
CHECK(shift_out_of_bounds, "shift by a count that is negative or too large, or of a value that then does not fit")
CHECK(out_of_bounds, "index out of bounds")
CHECK(vla_bound_not_positive, "variable length array with a size that is not positive")
CHECK(load_invalid_value, "load of a value that is not valid for its type")
CHECK(type_mismatch, "use of a null or misaligned pointer")
CHECK(type_mismatch_v1, "use of a null or misaligned pointer")
CHECK(pointer_overflow, "pointer arithmetic overflowed")
CHECK(nonnull_arg, "null pointer passed as an argument that is declared never to be null")
CHECK(nonnull_return, "null pointer returned from a function that is declared never to return null")
CHECK(nonnull_return_v1, "null pointer returned from a function that is declared never to return null")
CHECK(invalid_builtin, "passing zero to ctz() or clz(), which is not a valid argument")
HANDLER(builtin_unreachable, "execution reached an unreachable program point")
HANDLER(missing_return, "execution reached the end of a value-returning function without returning a value")

/* The dynamic types of objects go unchecked. */
extern size_t blockhouse_types[128] SYMBOL("vptr_type_cache");
__attribute__((used)) size_t blockhouse_types[128];
void blockhouse_type_miss(void) SYMBOL("handle_dynamic_type_cache_miss");
__attribute__((used)) void blockhouse_type_miss(void) {}
