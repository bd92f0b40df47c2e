/* A cached plan that ignored a field would be a wrong plan, so the cache lists each struct's
 * fields, and the build stops if a list is shorter than its struct.
 *
 * A list is a macro of two: NUMBER(field) for an integer that is handled like all the others, and
 * OTHER(field, an initialiser of its type) for what is handled by hand, or left out on purpose. */
#ifndef WF_API_EVERY_FIELD_H
#define WF_API_EVERY_FIELD_H

#pragma GCC diagnostic error "-Wmissing-field-initializers"

#define WF_ZERO_FIELD(field) 0,
#define WF_GIVEN_FIELD(field, ...) __VA_ARGS__,
#define WF_SKIP_FIELD(...)

/* An error here means that the struct has gained a field: add it to the list, in its place. */
#define WF_LISTS_EVERY_FIELD(FIELDS, type)                                                         \
    static const type FIELDS##_COMPLETE                                                            \
        __attribute__((unused)) = {FIELDS(WF_ZERO_FIELD, WF_GIVEN_FIELD)}

#endif
