// Makes one process run a program again and again, by the protocol in exec/unix/client/persistent.rs. For x86-64.
//
// `persist` copies the process's registers and writable memory, and puts them back each time that the program exits.
// So it returns once for each run, and no run can leave anything in memory for the next. What the kernel holds is
// kept the same by seeing every system call: one that changes nothing is passed on, a few are undone after the run,
// and any other ends the process, so that the run is made again in a fork. That is no confinement, which the process
// inherits from its launcher.

#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/uio.h>
#include <ucontext.h>

#include "system_call.h"

enum { PAGE = 4096, BUFFER = 32768, MOST_REGIONS = 512, MOST_MAPPINGS = 512, MOST_PAGES = 65536, MOST_COPIED = 8192 };
enum { MOST_FILES = 60, OWN_SOCKET = 62, PAGE_MAP = 63, STREAMS = 7, GOES_ON = -1 };
enum { SET_DISPATCH = 59, HAS_RESTORER = 0x04000000, THIS_ARCHITECTURE = 0xC000003Eu };

// Bits of an entry in /proc/self/pagemap.
#define PRESENT (1ul << 63)
#define SWAPPED (1ul << 62)
#define EXCLUSIVE (1ul << 56)

struct range { long start, end; };

// `copy` is 0 for memory that starts as zeros.
struct region { long start, end, copy, is_file; };

struct state {
    // Calls are handled on this, so that they leave nothing on the program's.
    char stack[65536];
    char first_frame[65536], zeros[PAGE];
    // While it is set, the kernel turns each system call into SIGSYS.
    volatile char is_trapping;
    long region_count, mapping_count, page_count, faults, first_peak_kib;
    // The end of the heap: at the start of each run, as the program believes, and as it is.
    long first_break, seen_break, real_break;
    struct range below_stack;
    unsigned long open_files, set_signals;
    struct { long status, cpu, growth, pages, lengths[2]; } reply;
    char written[2][BUFFER];
    struct range mappings[MOST_MAPPINGS];
    // The first is what the heap has gained.
    struct region regions[MOST_REGIONS];
    union { char maps[1 << 18]; unsigned long entries[4096]; };
    // Those that any run has written to. They stay writable, so a run that keeps to them has no page fault.
    struct { long start, copy; } pages[MOST_PAGES];
};

// Far from all else, so that the program's own mappings and its stray indices land where they otherwise would.
#define STATE ((struct state *)0x200000000000)

static void require(long holds) {
    if (!holds) CALL(exit_group, 1);
}

static void copy_bytes(long to, long from, long count) {
    __asm__ volatile("rep movsb" : "+D"(to), "+S"(from), "+c"(count) : : "memory");
}

static long whole_pages(long bytes) {
    return (bytes + PAGE - 1) & -PAGE;
}

static void map_at(long start, long length) {
    require(CALL(mmap, start, length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1) == start);
}

// Adds to `pages` those of `region` that are swapped out, or have all of `bits`.
static void list_pages(struct state *it, const struct region *region, unsigned long bits) {
    for (long page = region->start; page < region->end;) {
        long length = (region->end - page) / PAGE * 8;
        if (length > (long)sizeof it->entries) length = sizeof it->entries;
        require(CALL(pread64, PAGE_MAP, it->entries, length, page / PAGE * 8) == length);
        for (long index = 0; index < length / 8; index++, page += PAGE) {
            if ((it->entries[index] & bits) != bits && !(it->entries[index] & SWAPPED)) continue;
            require(it->page_count < MOST_PAGES);
            it->pages[it->page_count].start = page;
            it->pages[it->page_count++].copy = region->copy ? region->copy + page - region->start : (long)it->zeros;
        }
    }
}

static long read_hex(char **text) {
    long number = 0;
    for (char digit; (digit = *(*text)++) >= '0' && digit != ':';) number = number * 16 + digit % 16 + digit / 64 * 9;
    return number;
}

static void find_regions(struct state *it, long stack_pointer) {
    long file = CALL(open, "/proc/self/maps", O_RDONLY), length = 0, previous_end = 0, got;
    while ((got = CALL(read, file, it->maps + length, sizeof it->maps - length)) > 0) length += got;
    require(got == 0 && length < (long)sizeof it->maps && CALL(close, file) == 0);
    it->region_count = 1;
    for (char *text = it->maps; text < it->maps + length;) {
        long start = read_hex(&text), end = read_hex(&text);
        char *access = text;
        text += 5;
        // The offset and the device come before the inode.
        for (int field = 0; field < 3; field++) read_hex(&text);
        if (access[1] == 'w' && start != (long)it) {
            require(access[3] == 'p' && it->region_count < MOST_REGIONS);
            it->regions[it->region_count++] = (struct region){start, end, 0, *text != '0'};
        }
        if (start <= stack_pointer && stack_pointer < end) it->below_stack = (struct range){previous_end, start};
        previous_end = end;
        while (*text++ != '\n') {}
    }
}

static void take_snapshot(struct state *it, long stack_pointer) {
    find_regions(it, stack_pointer);
    long copy = (long)it + whole_pages(sizeof *it);
    for (struct region *region = it->regions + 1; region < it->regions + it->region_count; region++) {
        map_at(region->copy = copy, region->end - region->start);
        copy += region->end - region->start;
        list_pages(it, region, region->is_file ? 0 : PRESENT);
    }
    require(it->page_count <= MOST_COPIED);
    for (long index = 0; index < it->page_count; index++) copy_bytes(it->pages[index].copy, it->pages[index].start, PAGE);
    it->first_break = it->real_break = CALL(brk, 0);
    it->regions[0].start = whole_pages(it->first_break);
    struct usage used;
    CALL(getrusage, RUSAGE_SELF, &used);
    it->first_peak_kib = used.peak_kib;
    long hello[3] = {CALL(getpid), it->page_count, cpu_microseconds(&used)};
    CALL(write, OWN_SOCKET, hello, sizeof hello);
    it->page_count = 0;
}

// A page that no run has written to is still shared with the fork server, or is not there at all.
static void find_written_pages(struct state *it) {
    CALL(madvise, it->below_stack.start, it->below_stack.end - it->below_stack.start, MADV_DONTNEED);
    it->regions[0].end = whole_pages(it->real_break);
    it->page_count = 0;
    for (long index = 0; index < it->region_count; index++) list_pages(it, it->regions + index, PRESENT | EXCLUSIVE);
}

static void send_reply(struct state *it, long status) {
    long *lengths = it->reply.lengths;
    struct iovec parts[3] = {{&it->reply, sizeof it->reply}, {it->written[0], lengths[0]}, {it->written[1], lengths[1]}};
    it->reply.status = status;
    require(CALL(writev, OWN_SOCKET, parts, 3) > 0);
    lengths[0] = lengths[1] = 0;
}

static void end_run(struct state *it, long status) {
    while (it->mapping_count) {
        struct range *mapping = it->mappings + --it->mapping_count;
        CALL(munmap, mapping->start, mapping->end - mapping->start);
    }
    for (long file = 3; it->open_files >> file; file++) CALL(close, file);
    struct usage used;
    CALL(getrusage, RUSAGE_SELF, &used);
    if (it->faults != used.minor_faults + used.major_faults) find_written_pages(it);
    it->faults = used.minor_faults + used.major_faults;
    it->reply.cpu = cpu_microseconds(&used);
    it->reply.growth = used.peak_kib > it->first_peak_kib ? (used.peak_kib - it->first_peak_kib) * 1024 : 0;
    it->reply.pages = it->page_count;
    send_reply(it, status);
    for (long index = 0; index < it->page_count; index++) copy_bytes(it->pages[index].start, it->pages[index].copy, PAGE);
}

static int is_open(struct state *it, unsigned file) {
    return file < MOST_FILES && it->open_files >> file & 1;
}

static long keep_output(struct state *it, unsigned file, const struct iovec *parts, long count) {
    require((file == 1 || file == 2) && is_open(it, file));
    long total = 0, *kept = &it->reply.lengths[file - 1];
    for (const struct iovec *part = parts; part < parts + count; total += part++->iov_len) {
        for (unsigned long done = 0, step; done < part->iov_len; done += step, *kept += step) {
            if (*kept == BUFFER) send_reply(it, GOES_ON);
            step = part->iov_len - done < (unsigned long)(BUFFER - *kept) ? part->iov_len - done : (unsigned long)(BUFFER - *kept);
            copy_bytes((long)it->written[file - 1] + *kept, (long)part->iov_base + done, step);
        }
    }
    return total;
}

// The mapping of this run's that holds those bytes, if any.
static struct range *mapping_of(struct state *it, long start, long length) {
    for (struct range *mapping = it->mappings + it->mapping_count; mapping-- > it->mappings;) {
        if (mapping->start <= start && start < mapping->end && length <= mapping->end - start) return mapping;
    }
    return 0;
}

static long note_mapping(struct state *it, long start, long length) {
    require(it->mapping_count < MOST_MAPPINGS);
    if (start >= 0) it->mappings[it->mapping_count++] = (struct range){start, start + whole_pages(length)};
    return start;
}

// The real break stays where the last run left it until this one moves it, which is mostly to the same place.
static long move_break(struct state *it, long wanted) {
    if (wanted < it->first_break) return it->seen_break;
    if (wanted != it->real_break) it->real_break = CALL(brk, wanted), it->faults = 0;
    return wanted == it->real_break ? it->seen_break = wanted : it->seen_break;
}

// What the program's call gives.
static long answer(struct state *it, long number, long a, long b, long c, long d, long e, long f) {
#define PASS_ON() call(number, a, b, c, d, e, f)
#define PASS_ON_IF(condition) (require(condition), PASS_ON())
    switch (number) {
    case __NR_write: return keep_output(it, a, &(struct iovec){(void *)b, c}, 1);
    case __NR_writev: return keep_output(it, a, (struct iovec *)b, c);
    case __NR_read: case __NR_readv: case __NR_pread64: case __NR_lseek: case __NR_fstat: case __NR_getdents64:
        return PASS_ON_IF(is_open(it, a));
    case __NR_newfstatat: case __NR_statx: return PASS_ON_IF((int)a == AT_FDCWD || is_open(it, a));
    // Whether it is a terminal, in both forms; and not to pass a file on to other programs.
    case __NR_ioctl: return PASS_ON_IF(is_open(it, a) && (b == 0x5401 || (int)b == (int)0x802C542A || b == 0x5451));
    case __NR_fcntl: return PASS_ON_IF(is_open(it, a) && (b == F_GETFD || b == F_GETFL || (b == F_SETFD && (int)a > 2)));
    case __NR_open: case __NR_openat: {
        long flags = number == __NR_open ? b : c;
        long file = PASS_ON_IF(!(flags & (O_WRONLY | O_RDWR | O_CREAT | O_TRUNC)) && (it->open_files & STREAMS) == STREAMS);
        require(file < MOST_FILES);
        if (file >= 0) it->open_files |= 1ul << file;
        return file;
    }
    case __NR_close:
        require(is_open(it, a));
        it->open_files ^= 1ul << (int)a;
        return (int)a > 2 ? PASS_ON() : 0;

    case __NR_brk: return move_break(it, a);
    case __NR_mmap:
        require(!(d & MAP_GROWSDOWN) && (d & MAP_ANONYMOUS || (is_open(it, e) && !(d & MAP_SHARED))));
        return d & MAP_FIXED ? PASS_ON_IF(mapping_of(it, a, b) != 0) : note_mapping(it, PASS_ON_IF(a == 0), b);
    case __NR_mremap: return note_mapping(it, PASS_ON_IF(mapping_of(it, a, b) && !(d & ~MREMAP_MAYMOVE)), c);
    case __NR_mprotect: case __NR_madvise: return PASS_ON_IF(mapping_of(it, a, b) != 0);
    case __NR_munmap: {
        // What a runtime had mapped before the snapshot stays for the next run.
        struct range *mapping = mapping_of(it, a, b);
        if (!mapping) return 0;
        if (mapping->start == a && mapping->end == a + whole_pages(b)) *mapping = it->mappings[--it->mapping_count];
        return PASS_ON();
    }

    // No handler is ever needed: a run that faults, or that has a signal sent, is made again in a fork.
    case __NR_rt_sigaction:
        require(0 < a && a < SIGSYS && a != SIGKILL && a != SIGSTOP && !(c && it->set_signals >> a & 1));
        if (b) it->set_signals |= 1ul << a;
        return CALL(rt_sigaction, a, 0, c, d);
    case __NR_sigaltstack:
        require(!(b && it->set_signals & 1));
        if (a) it->set_signals |= 1;
        if (b) *(stack_t *)b = (stack_t){.ss_flags = SS_DISABLE};
        return 0;

    // Only waking, with no waiting; no clock of CPU time, which would count the earlier runs; and no new limit.
    case __NR_futex: return PASS_ON_IF((b & 127) == 1);
    case __NR_poll: return PASS_ON_IF((int)c == 0);
    case __NR_clock_gettime: return PASS_ON_IF(a == 0 || a == 1);
    case __NR_prlimit64: return PASS_ON_IF(c == 0);
    case __NR_stat: case __NR_lstat: case __NR_access: case __NR_readlink: case __NR_getcwd: case __NR_getrandom:
    case __NR_gettid: case __NR_sched_getaffinity: case __NR_sysinfo: case __NR_uname: case __NR_gettimeofday:
        return PASS_ON();
    default: return PASS_ON_IF(0);
    }
}

// The kernel has put the program's registers at the top of our stack, and takes them from there when this returns.
static void on_call(int signal, siginfo_t *info, ucontext_t *frame) {
    struct state *it = STATE;
    it->is_trapping = 0;
    greg_t *in = frame->uc_mcontext.gregs;
    long number = info->si_syscall, frame_length = it->stack + sizeof it->stack - (char *)frame;
    require(signal == SIGSYS && info->si_arch == THIS_ARCHITECTURE);
    if (number != __NR_exit_group) {
        in[REG_RAX] = answer(it, number, in[REG_RDI], in[REG_RSI], in[REG_RDX], in[REG_R10], in[REG_R8], in[REG_R9]);
    } else {
        if (it->region_count) {
            end_run(it, in[REG_RDI] & 255);
            copy_bytes((long)frame, (long)it->first_frame, frame_length);
        } else {
            take_snapshot(it, in[REG_RSP]);
            copy_bytes((long)it->first_frame, (long)frame, frame_length);
        }
        it->open_files = STREAMS, it->set_signals = 0, it->seen_break = it->first_break;
        require(CALL(read, OWN_SOCKET, &number, 1) == 1);
    }
    it->is_trapping = 1;
}

// Where a handler returns to. Its call is the only one that is never trapped.
extern const char blockhouse_resume[] __attribute__((visibility("hidden")));
__asm__(".pushsection .text\nblockhouse_resume: mov $15, %eax\nsyscall\nud2\n.popsection");

// For a fork server's child whose stderr is a socket. It returns once for each run, in a process that the launcher
// has adopted, so that the server is free to fork again.
static __attribute__((noinline)) void persist(void) {
    long child = CALL(fork);
    if (child) CALL(exit_group, child < 0 || CALL(setpgid, child, child));
    struct state *it = STATE;
    map_at((long)it, sizeof *it);
    // The kernel makes huge pages of small ones by itself, and they could then be written to with no fault.
    require(CALL(prctl, PR_SET_THP_DISABLE, 1) == 0);
    long page_map = CALL(open, "/proc/self/pagemap", O_RDONLY);
    require(CALL(dup2, page_map, PAGE_MAP) >= 0 && CALL(close, page_map) == 0);
    require(CALL(dup2, 2, OWN_SOCKET) >= 0 && CALL(dup2, 1, 2) >= 0);
    stack_t stack = {.ss_sp = it->stack, .ss_size = sizeof it->stack};
    long action[4] = {(long)on_call, SA_SIGINFO | SA_ONSTACK | HAS_RESTORER, (long)blockhouse_resume, 0};
    require(CALL(sigaltstack, &stack) == 0 && CALL(rt_sigaction, SIGSYS, action, 0, 8) == 0);
    require(CALL(prctl, SET_DISPATCH, 1, blockhouse_resume, 9, &it->is_trapping) == 0);
    it->is_trapping = 1;
    // The first exit takes the snapshot, and every exit comes back here.
    CALL(exit_group);
}

#ifdef PYTHON_MODULE
// Giving no module needs nothing of any version's interface. Python raises `SystemError` for it.
void *PyInit_persistent(void) {
    persist();
    return 0;
}
#endif
