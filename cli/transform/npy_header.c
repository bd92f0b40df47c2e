/* Parses and prints the little of Python's syntax that .npy headers use. */
#include "npy_header.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define NATIVE_ORDER (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? '>' : '<')
#define FOREIGN_ORDER (NATIVE_ORDER == '<' ? '>' : '<')

typedef struct short_string {
    char text[32];
} short_string;

static void skip_spaces(const char **cursor) {
    while (isspace((unsigned char)**cursor))
        ++*cursor;
}

static bool accept(const char **cursor, const char *token) {
    skip_spaces(cursor);
    if (strncmp(*cursor, token, strlen(token)) != 0)
        return false;
    *cursor += strlen(token);
    return true;
}

/* What cannot be printed becomes '?', since the string may be quoted in a message. */
static bool accept_string(const char **cursor, short_string *string) {
    if (!accept(cursor, "'") && !accept(cursor, "\""))
        return false;
    const char *end = strchr(*cursor, (*cursor)[-1]);
    if (end == NULL)
        return false;
    snprintf(string->text, sizeof string->text, "%.*s", (int)(end - *cursor), *cursor);
    for (char *letter = string->text; *letter != '\0'; letter++)
        *letter = isprint((unsigned char)*letter) ? *letter : '?';
    *cursor = end + 1;
    return true;
}

static const char *unsupported_type_name(char kind) {
    switch (kind) {
    case 'f':
    case 'c':
        return "long double";
    case 'O':
        return "Python objects";
    case 'S':
    case 'U':
        return "strings";
    case 'M':
    case 'm':
        return "dates or times";
    default:
        return "not a known number type";
    }
}

static bool parse_type(const char **cursor, npy_array *array, bool *swapped, message *error) {
    static const npy_type supported[] = {{'b', 1}, {'i', 1}, {'i', 2}, {'i', 4}, {'i', 8},
                                         {'u', 1}, {'u', 2}, {'u', 4}, {'u', 8}, {'f', 2},
                                         {'f', 4}, {'f', 8}, {'c', 8}, {'c', 16}};
    short_string descr;
    if (accept(cursor, "[") || accept(cursor, "("))
        return FAIL(error, "unsupported dtype: a structured array");
    if (!accept_string(cursor, &descr))
        return FAIL(error, "malformed header: descr is not a string");
    *swapped = descr.text[0] == FOREIGN_ORDER;
    const char *code = descr.text + (strspn(descr.text, "<>|=") > 0);
    for (size_t i = 0; i < sizeof supported / sizeof *supported; i++) {
        short_string name;
        snprintf(name.text, sizeof name.text, "%c%d", supported[i].kind, supported[i].bytes);
        if (strcmp(code, name.text) == 0) {
            array->type = supported[i];
            return true;
        }
    }
    return FAIL(error, "unsupported dtype '%s': %s", descr.text, unsupported_type_name(code[0]));
}

static bool parse_order(const char **cursor, npy_array *array, message *error) {
    array->fortran_order = accept(cursor, "True");
    return array->fortran_order || accept(cursor, "False") ||
           FAIL(error, "malformed header: fortran_order is neither True nor False");
}

static bool parse_length(const char **cursor, int64_t *length, message *error) {
    if (accept(cursor, "-"))
        return FAIL(error, "malformed header: a negative length in the shape");
    if (!isdigit((unsigned char)**cursor))
        return FAIL(error, "malformed header: the shape is not a tuple of integers");
    char *end = NULL;
    errno = 0;
    *length = strtoll(*cursor, &end, 10);
    *cursor = end + (*end == 'L'); /* as Python 2 wrote its long integers */
    return errno == 0 || FAIL(error, "oversized: a length in the shape overflows 64 bits");
}

static bool parse_shape(const char **cursor, npy_array *array, message *error) {
    if (!accept(cursor, "("))
        return FAIL(error, "malformed header: the shape is not a tuple");
    array->rank = 0;
    for (bool separated = true; !accept(cursor, ")"); separated = accept(cursor, ",")) {
        if (!separated)
            return FAIL(error, "malformed header: the shape is not a tuple of integers");
        if (array->rank == NPY_MAX_RANK)
            return FAIL(error, "oversized: more than %d axes", NPY_MAX_RANK);
        if (!parse_length(cursor, &array->shape[array->rank++], error))
            return false;
    }
    return true;
}

enum { KEY_DESCR, KEY_ORDER, KEY_SHAPE, KEYS };
static const char *const key_names[KEYS] = {"descr", "fortran_order", "shape"};

static bool parse_entry(const char **cursor, bool *seen, npy_array *array, bool *swapped,
                        message *error) {
    short_string name;
    if (!accept_string(cursor, &name) || !accept(cursor, ":"))
        return FAIL(error, "malformed header: expected a key and a colon");
    int key = 0;
    while (key < KEYS && strcmp(name.text, key_names[key]) != 0)
        key++;
    if (key == KEYS)
        return FAIL(error, "malformed header: unknown key '%s'", name.text);
    seen[key] = true;
    if (key == KEY_DESCR)
        return parse_type(cursor, array, swapped, error);
    return key == KEY_ORDER ? parse_order(cursor, array, error) : parse_shape(cursor, array, error);
}

bool npy_header_parse(const char *text, npy_array *array, bool *swapped, message *error) {
    bool seen[KEYS] = {false};
    if (!accept(&text, "{"))
        return FAIL(error, "malformed header: not a dict");
    for (bool separated = true; !accept(&text, "}"); separated = accept(&text, ",")) {
        if (!separated)
            return FAIL(error, "malformed header: expected a comma or a closing brace");
        if (!parse_entry(&text, seen, array, swapped, error))
            return false;
    }
    for (int key = 0; key < KEYS; key++)
        if (!seen[key])
            return FAIL(error, "malformed header: no '%s'", key_names[key]);
    skip_spaces(&text);
    return *text == '\0' || FAIL(error, "malformed header: text follows the dict");
}

int npy_header_print(const npy_array *array, char text[NPY_HEADER_CAPACITY]) {
    int length = sprintf(text, "{'descr': '%c%c%d', 'fortran_order': %s, 'shape': (",
                         array->type.bytes == 1 ? '|' : NATIVE_ORDER, array->type.kind,
                         array->type.bytes, array->fortran_order ? "True" : "False");
    for (int axis = 0; axis < array->rank; axis++)
        length += sprintf(text + length, "%s%" PRId64, axis > 0 ? ", " : "", array->shape[axis]);
    return length + sprintf(text + length, "%s), }", array->rank == 1 ? "," : "");
}
