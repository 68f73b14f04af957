// Makes a statically linked program a fork server, by the protocol in exec/unix/client/fork_server.rs.
//
// It runs once the C library has started, and before any initialiser of the program's own. Unless the last
// environment variable is ours, it returns at once.

#if defined(__x86_64__)
#include "../exec/unix/linux/persistent.c"
#endif
#include <signal.h>

#include "../exec/unix/linux/system_call.h"

extern char **__environ;

// `std::ios_base::Init`, if the program has it.
extern void start_streams(void *) __asm__("_ZNSt8ios_base4InitC1Ev") __attribute__((weak));
extern void leave_streams(void *) __asm__("_ZNSt8ios_base4InitD1Ev") __attribute__((weak));

enum { SOCKET = 2, CHILD_TID = 0x01200000, GET_TID_ADDRESS = 40 };
enum { CPU = 0, FILE_SIZE = 1, READ_WRITE = 3, PRIVATE_MEMORY = 0x22 };

// A request and its reply, in the kernel's layouts. They are not on the stack, which the program will use.
struct exchange {
    struct { long cpu_seconds, stack, file_size, signals, words; char folder[4097]; } request;
    struct { long length; int level, type, streams[4]; } rights;
    struct { void *base; long length; } part;
    struct { void *name; long name_length; void *parts; long count; void *rights; long rights_length, flags; } message;
    struct usage used;
    struct { long step, error, status, cpu, wall, peak; } reply;
    long clock[2];
    int *thread_id;
};

static long microseconds(struct exchange *it) {
    CALL(clock_gettime, 1, it->clock);
    return it->clock[0] * 1000000 + it->clock[1] / 1000;
}

// As the C library forks, so that its record of the thread's id is right.
static long fork_with(int *thread_id) {
    long flags = SIGCHLD | (thread_id ? CHILD_TID : 0);
#if defined(__x86_64__)
    return CALL(clone, flags, 0, 0, thread_id, 0);
#else
    return CALL(clone, flags, 0, 0, 0, thread_id);
#endif
}

static void lower_limit(int resource, unsigned long value) {
    unsigned long limit[2] = {value, value};
    // That fails only if the hard limit, which already holds, is lower.
    CALL(prlimit64, 0, resource, limit);
}

// Takes on the streams, limits and folder that a plain run would have had.
static void become_run(struct exchange *it) {
    CALL(setpgid);
    for (int target = 0; target < 3; target++) {
        CALL(dup3, it->rights.streams[target], target);
        CALL(close, it->rights.streams[target]);
    }
    lower_limit(CPU, it->request.cpu_seconds);
    lower_limit(FILE_SIZE, it->request.file_size);
    CALL(chdir, it->request.folder);
#if defined(__x86_64__)
    if (CALL(getsockname, SOCKET) != -ENOTSOCK) persist();
#endif
}

// Returns only in a child.
static __attribute__((noinline)) void serve(void) {
    struct exchange *it = (void *)CALL(mmap, 0, sizeof *it, READ_WRITE, PRIVATE_MEMORY, -1);
    if (start_streams && leave_streams) {
        start_streams(it);
        leave_streams(it);
    }
    CALL(prctl, GET_TID_ADDRESS, &it->thread_id);
    it->clock[0] = CALL(getppid);
    CALL(write, SOCKET, it->clock, 8);
    it->part.base = &it->request, it->part.length = sizeof it->request;
    it->message.parts = &it->part, it->message.count = 1, it->message.rights = &it->rights;
    for (;;) {
        it->message.rights_length = sizeof it->rights;
        if (CALL(recvmsg, SOCKET, &it->message) <= 0 || it->rights.length != 16 + 3 * sizeof(int)) break;
        long began = microseconds(it), child = fork_with(it->thread_id);
        if (child == 0) return become_run(it);
        for (int index = 0; index < 3; index++) CALL(close, it->rights.streams[index]);
        if (child < 0 || CALL(wait4, child, &it->reply.status, 0, &it->used) != child) break;
        CALL(kill, -child, SIGKILL);
        it->reply.cpu = cpu_microseconds(&it->used);
        it->reply.wall = microseconds(it) - began;
        it->reply.peak = it->used.peak_kib * 1024;
        CALL(write, SOCKET, &it->reply, sizeof it->reply);
    }
    CALL(exit_group);
}

static void serve_if_asked(void) {
    char **end = __environ;
    while (end && *end) end++;
    if (end == __environ) return;
    for (const char *ours = "BLOCKHOUSE_FORK_SERVER=", *last = end[-1]; *ours;) {
        if (*ours++ != *last++) return;
    }
    end[-1] = 0;
    serve();
}

__attribute__((section(".init_array.00000"), used)) static void (*const first)(void) = serve_if_asked;
