/* Has the kernel stop every system call that could change the process in more than its memory.
 * Such a call, and the one that ends a program, then raises SIGSYS. */
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#if !defined(SECCOMP_FILTER_FLAG_SPEC_ALLOW) || !defined(SYS_newfstatat)
/* With headers from before Linux 4.17, every case gets a fork. */
static int lay_tripwire(void) { return 0; }
#else
static const unsigned HARMLESS_CALLS[] = {
    SYS_read, SYS_write, SYS_readv, SYS_writev, SYS_pread64, SYS_pwrite64,
    SYS_lseek, SYS_ftruncate, SYS_fstat, SYS_newfstatat, SYS_ioctl,
    SYS_brk, SYS_mmap, SYS_munmap, SYS_mremap, SYS_madvise,
    SYS_futex, SYS_getrandom, SYS_sysinfo, SYS_rt_sigprocmask, SYS_exit,
    SYS_nanosleep, SYS_clock_nanosleep, SYS_gettimeofday,
    /* With these, abort ends the process as any crash does. */
    SYS_getpid, SYS_gettid, SYS_tgkill,
};

enum {
    HARMLESS_COUNT = sizeof HARMLESS_CALLS / sizeof *HARMLESS_CALLS,
    LOAD = BPF_LD | BPF_W | BPF_ABS,
    IF_EQUAL = BPF_JMP | BPF_JEQ | BPF_K,
    CALL = offsetof(struct seccomp_data, nr),
    FIRST_ARGUMENT = offsetof(struct seccomp_data, args),
};

/* A program would take the process's CPU time for its own, so only the thread's can be read, as the
 * server does. A trap passes on the low byte of the first argument, which is an exit's code. */
static const struct sock_filter OTHER_CALLS[] = {
    BPF_JUMP(IF_EQUAL, SYS_clock_gettime, 0, 2),
    BPF_STMT(LOAD, FIRST_ARGUMENT),
    BPF_JUMP(IF_EQUAL, CLOCK_PROCESS_CPUTIME_ID, 3, 7),
    BPF_JUMP(IF_EQUAL, SYS_getrusage, 0, 2),
    BPF_STMT(LOAD, FIRST_ARGUMENT),
    BPF_JUMP(IF_EQUAL, RUSAGE_THREAD, 4, 0),
    BPF_STMT(LOAD, FIRST_ARGUMENT),
    BPF_STMT(BPF_ALU | BPF_AND | BPF_K, 0xff),
    BPF_STMT(BPF_ALU | BPF_OR | BPF_K, SECCOMP_RET_TRAP),
    BPF_STMT(BPF_RET | BPF_A, 0),
    BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
};

enum { OTHER_COUNT = sizeof OTHER_CALLS / sizeof *OTHER_CALLS };

/* Returns 0 if this system cannot do it. */
static int lay_tripwire(void) {
    struct sock_filter steps[1 + HARMLESS_COUNT + OTHER_COUNT] = {BPF_STMT(LOAD, CALL)};
    for (int at = 0; at < HARMLESS_COUNT; at++) {
        unsigned char to_allow = HARMLESS_COUNT - at + OTHER_COUNT - 2;
        struct sock_filter test = BPF_JUMP(IF_EQUAL, HARMLESS_CALLS[at], to_allow, 0);
        steps[1 + at] = test;
    }
    __builtin_memcpy(steps + 1 + HARMLESS_COUNT, OTHER_CALLS, sizeof OTHER_CALLS);
    struct sock_fprog filter = {sizeof steps / sizeof *steps, steps};
    /* Without this flag, an older kernel would slow the program to guard against speculation. */
    long flags = SECCOMP_FILTER_FLAG_SPEC_ALLOW;
    return syscall(SYS_prctl, PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L) == 0 &&
           syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &filter) == 0;
}
#endif
