// Preloaded, it has Landlock accept rules for what lies in /dev/shm and forget them, as happens on some file systems.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <linux/landlock.h>
#include <sys/stat.h>
#include <sys/syscall.h>

long syscall(long call, long a, long b, long c, long d, long e, long f) {
    struct stat place, deaf;
    if (call == SYS_landlock_add_rule && !fstat(((struct landlock_path_beneath_attr *)c)->parent_fd, &place) &&
        !stat("/dev/shm", &deaf) && place.st_dev == deaf.st_dev)
        return 0;
    long (*real)(long, ...) = dlsym(RTLD_NEXT, "syscall");
    return real(call, a, b, c, d, e, f);
}
