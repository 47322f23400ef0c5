/* Saves a process's memory, and puts it back after a case. That takes a fraction of the time of a
 * fork, which has to copy the page tables and then each page that it writes. */
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    /* With more in use at the start, copying is slower than a fork. */
    MOST_SAVED_BYTES = 1 << 19,
    MOST_SPANS = 256,
    LONGEST_MAP = 1 << 15,
    PAGES_PER_LOOK = 1 << 14,
    /* Nearly every case uses so many more pages of the heap and the stack, and copying a page is
     * quicker than having the kernel make it anew. */
    MARGIN_PAGES = 3,
};

/* A sanitizer's shadow is larger, and could not be looked through. */
static const unsigned long LONGEST_MAPPING = 1UL << 34;

enum remedy {
    /* These pages were in use at the start, or lie next to some that were. */
    COPY,
    /* These were untouched, so the kernel can make them anew. */
    DISCARD,
    /* Nothing was mapped here. */
    UNMAP,
};

struct span {
    unsigned long start, end;
    enum remedy remedy;
};

struct memory_image {
    /* It comes first, so that it starts on a page and can be made read-only. */
    char saved[MOST_SAVED_BYTES];
    unsigned long saved_bytes, page_size, heap_end;
    int span_count;
    struct span spans[MOST_SPANS];
    char map[LONGEST_MAP];
    unsigned char is_resident[PAGES_PER_LOOK];
};

static char *as_pointer(unsigned long address) {
    return (char *)address; /* NOLINT(performance-no-int-to-ptr) */
}

/* Like the functions below, it returns 0 if the image has no room. */
static int add_span(struct memory_image *image, unsigned long start, unsigned long end,
                    enum remedy remedy) {
    if (remedy == COPY) {
        if (image->saved_bytes + (end - start) > MOST_SAVED_BYTES) {
            return 0;
        }
        __builtin_memcpy(image->saved + image->saved_bytes, as_pointer(start), end - start);
        image->saved_bytes += end - start;
    }
    struct span *next = image->spans + image->span_count;
    if (image->span_count > 0 && next[-1].end == start && next[-1].remedy == remedy) {
        next[-1].end = end;
        return 1;
    }
    if (image->span_count == MOST_SPANS) {
        return 0;
    }
    next->start = start;
    next->end = end;
    next->remedy = remedy;
    image->span_count++;
    return 1;
}

static enum remedy remedy_for(const unsigned char *is_resident, unsigned long at,
                              unsigned long pages) {
    unsigned long near = at < MARGIN_PAGES ? 0 : at - MARGIN_PAGES;
    for (; near <= at + MARGIN_PAGES && near < pages; near++) {
        if (is_resident[near] & 1) {
            return COPY;
        }
    }
    return DISCARD;
}

static int add_writable(struct memory_image *image, unsigned long start, unsigned long end) {
    unsigned long page = image->page_size;
    while (start < end) {
        unsigned long pages = (end - start) / page;
        pages = pages < PAGES_PER_LOOK ? pages : (unsigned long)PAGES_PER_LOOK;
        if (syscall(SYS_mincore, start, pages * page, image->is_resident) < 0) {
            return 0;
        }
        for (unsigned long at = 0; at < pages; at++, start += page) {
            if (!add_span(image, start, start + page, remedy_for(image->is_resident, at, pages))) {
                return 0;
            }
        }
    }
    return 1;
}

/* Also moves past the character that follows the number. */
static unsigned long take_address(const char **text) {
    unsigned long address = 0;
    for (; **text != '-' && **text != ' '; ++*text) {
        address = address * 16 + (**text <= '9' ? **text - '0' : **text - 'a' + 10);
    }
    ++*text;
    return address;
}

/* Returns the length of the list of mappings, or 0 if it cannot be read whole. */
static long read_map(struct memory_image *image) {
    long file = syscall(SYS_openat, AT_FDCWD, "/proc/self/maps", O_RDONLY);
    long length = 0;
    long got = 0;
    do {
        length += got;
        got = syscall(SYS_read, file, image->map + length, LONGEST_MAP - length);
    } while (got > 0);
    syscall(SYS_close, file);
    return got == 0 && length < LONGEST_MAP ? length : 0;
}

/* The image itself must lie in a shared mapping, as those are left alone. */
static int save(struct memory_image *image) {
    long length = read_map(image);
    image->page_size = getpagesize();
    image->heap_end = syscall(SYS_brk, 0L);
    unsigned long last_end = 0;
    for (const char *line = image->map; line < image->map + length;) {
        unsigned long start = take_address(&line);
        unsigned long end = take_address(&line);
        int is_the_kernels = (long)start < 0;
        if (last_end && last_end < start && !is_the_kernels &&
            !add_span(image, last_end, start, UNMAP)) {
            return 0;
        }
        int is_private_and_writable = line[1] == 'w' && line[3] == 'p';
        if (is_private_and_writable &&
            (end - start > LONGEST_MAPPING || !add_writable(image, start, end))) {
            return 0;
        }
        last_end = end;
        while (*line++ != '\n') {
        }
    }
    return length > 0 && syscall(SYS_mprotect, image->saved, sizeof image->saved, PROT_READ) == 0;
}

static void put_back(const struct memory_image *image) {
    syscall(SYS_brk, image->heap_end);
    const char *saved = image->saved;
    for (const struct span *span = image->spans; span < image->spans + image->span_count; span++) {
        unsigned long length = span->end - span->start;
        if (span->remedy == COPY) {
            __builtin_memcpy(as_pointer(span->start), saved, length);
            saved += length;
        } else if (span->remedy == DISCARD) {
            syscall(SYS_madvise, span->start, length, MADV_DONTNEED);
        } else {
            syscall(SYS_munmap, span->start, length);
        }
    }
}
