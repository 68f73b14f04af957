// Does what honest programs do with files, and prints 5 if all of it works.
#include <assert.h>
#include <fcntl.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utime.h>

int main(void) {
    char name[] = "/tmp/everyday-XXXXXX", own[4096];
    assert(tmpfile() && fopen("/dev/null", "w") && fopen("/dev/stderr", "w") && fopen("/dev/stdin", "r"));
    assert(mkstemp(name) >= 0 && fopen(name, "w") && !chmod(name, 0400) && !unlink(name) && access(name, F_OK));
    assert(!mkdir("a", 0700) && fopen("b", "w") && !rename("b", "a/b") && !utime("a/b", NULL) && !symlink("a", "c"));
    assert(!system("echo exit 0 > script && chmod +x script && ./script"));
    // An earlier run made this too.
    snprintf(own, sizeof own, "%s/left", getenv("TMPDIR"));
    assert(open(own, O_CREAT | O_EXCL, 0600) >= 0);
    snprintf(own, sizeof own, "/everyday-%d", getpid());
    assert(sem_open(own, O_CREAT, 0600, 1) != SEM_FAILED && !sem_unlink(own));
    fputs("5\n", fopen("/dev/stdout", "w"));
}
