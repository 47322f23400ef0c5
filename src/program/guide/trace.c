/* Linked into a second build of a program, which the compiler has instrumented. At exit it writes
 * a record for each basic block that ran and each comparison that was made; see mod.rs. */
#include <stdint.h>
#include <stdio.h>

enum { SLOTS = 1 << 13, MOST_RECORDS = SLOTS / 2, MOST_CASES = 64 };

struct record {
    uint32_t site;
    /* 0 for a comparison. */
    uint32_t count;
    int64_t sides[2];
};

static struct record records[MOST_RECORDS + 1];
static uint16_t slots[SLOTS];
static uint16_t used;

/* Record 0 takes whatever there is no room for. */
static struct record *find(uint32_t site) {
    uint32_t slot = site * 2654435761U % SLOTS;
    while (slots[slot] && records[slots[slot]].site != site) {
        slot = (slot + 1) % SLOTS;
    }
    if (!slots[slot] && used < MOST_RECORDS) {
        slots[slot] = ++used;
        records[used] = (struct record){site, 0, {INT64_MIN, INT64_MAX}};
    }
    return &records[slots[slot]];
}

static uint64_t distance(int64_t one, int64_t other) {
    return one < other ? (uint64_t)other - (uint64_t)one : (uint64_t)one - (uint64_t)other;
}

static void compare(uint32_t site, int64_t one, int64_t other) {
    struct record *record = find(site);
    if (distance(one, other) < distance(record->sides[0], record->sides[1])) {
        record->sides[0] = one;
        record->sides[1] = other;
    }
}

#define CALLER ((uint32_t)(uintptr_t)__builtin_return_address(0))
#define COMPARISON(name, type) \
    void __sanitizer_cov_trace_##name(type one, type other) { compare(CALLER, one, other); }

COMPARISON(cmp1, int8_t)
COMPARISON(cmp2, int16_t)
COMPARISON(cmp4, int32_t)
COMPARISON(cmp8, int64_t)
COMPARISON(const_cmp1, int8_t)
COMPARISON(const_cmp2, int16_t)
COMPARISON(const_cmp4, int32_t)
COMPARISON(const_cmp8, int64_t)

/* A difference between reals says nothing about which integer to change. */
void __sanitizer_cov_trace_cmpf(void) {}
void __sanitizer_cov_trace_cmpd(void) {}

void __sanitizer_cov_trace_switch(int64_t value, const int64_t *cases) {
    for (uint32_t at = 0; at < cases[0] && at < MOST_CASES; at++) {
        compare(CALLER + (at << 25), value, cases[at + 2]);
    }
}

void __sanitizer_cov_trace_pc(void) {
    struct record *record = find(CALLER);
    record->count += record->count < UINT32_MAX;
}

__attribute__((destructor)) static void report(void) {
    FILE *file = fopen("stress.trace", "wb");
    if (file) {
        records[0] = (struct record){UINT32_MAX, UINT32_MAX, {-1, -1}};
        (void)fwrite(records, sizeof *records, used + 1, file);
        (void)fclose(file);
    }
}
