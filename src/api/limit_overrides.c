/* Parses WEFFT_LIMITS. */
#include "api/limit_overrides.h"

#include "base/error.h"
#include "base/integer.h"

#include <stdlib.h>
#include <string.h>

/* Eighteen digits always fit an int64_t. */
enum { MAX_DIGITS = 18 };

/* X(field of wf_limits, its type, the least that the planner and the engines can work with) */
#define FIELDS(X)                                                                                  \
    X(tile_bytes, int64_t, 256)                                                                    \
    X(max_prime, int, 5)                                                                           \
    X(max_radix, int, 4)                                                                           \
    X(max_real_length, int64_t, 0)                                                                 \
    X(fp64, bool, 0)                                                                               \
    X(threads, int, 1)                                                                             \
    X(lanes, int, 1)                                                                               \
    X(processors, int, 1)                                                                          \
    X(processor_bytes, int64_t, 256)                                                               \
    X(cache_bytes, int64_t, 256)                                                                   \
    X(cluster, int, 1)                                                                             \
    X(chain_bytes, int64_t, 0)                                                                     \
    X(early_launch, bool, 0)                                                                       \
    X(prefetch, bool, 0)                                                                           \
    X(rader, bool, 0)

#define DEFINE_SHRINK(field, type, least)                                                          \
    static void shrink_##field(wf_limits *limits, int64_t value) {                                 \
        limits->field = (type)wf_min(limits->field, value);                                        \
    }
FIELDS(DEFINE_SHRINK)

typedef struct limit {
    const char *name;
    int64_t least;
    void (*shrink)(wf_limits *limits, int64_t value);
} limit;

#define LIMIT(field, type, least) {#field, least, shrink_##field},
static const limit LIMITS[] = {FIELDS(LIMIT)};

#define LISTED_NAME(field, type, least) " " #field
static const char NAMES[] = FIELDS(LISTED_NAME);

static const limit *find_limit(const char *name, size_t length) {
    for (size_t i = 0; i < sizeof LIMITS / sizeof *LIMITS; i++)
        if (strlen(LIMITS[i].name) == length && strncmp(LIMITS[i].name, name, length) == 0)
            return &LIMITS[i];
    return NULL;
}

/* `item` is "name=value", and ends after `length` characters. */
static wefft_status apply(const char *item, size_t length, wf_limits *limits) {
    size_t name_length = strcspn(item, "=,");
    const limit *found = find_limit(item, name_length);
    if (!found)
        return WF_INVALID("WEFFT_LIMITS has the unknown name \"%.*s\"; the names are%s",
                          (int)name_length, item, NAMES);
    const char *digits = item + name_length + (item[name_length] == '=');
    size_t digit_count = strspn(digits, "0123456789");
    bool is_number =
        digit_count > 0 && digit_count <= MAX_DIGITS && digits + digit_count == item + length;
    int64_t value = is_number ? strtoll(digits, NULL, 10) : -1;
    if (value < found->least)
        return WF_INVALID("WEFFT_LIMITS has \"%.*s\", but %s takes a whole number of at least %lld",
                          (int)length, item, found->name, (long long)found->least);
    found->shrink(limits, value);
    return WEFFT_OK;
}

wefft_status wf_shrink_limits(const char *list, wf_limits *limits) {
    while (list && *list) {
        size_t length = strcspn(list, ",");
        WF_TRY(apply(list, length, limits));
        list += length + (list[length] == ',');
    }
    return WEFFT_OK;
}
