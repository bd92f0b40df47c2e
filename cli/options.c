/* Matches command-line words against a table of options. */
#include "options.h"

#include "problem_text.h"

#include <inttypes.h>
#include <string.h>

static const option *find_option(const option *table, const char *word, size_t length) {
    for (; table->name != NULL; table++)
        if (strlen(table->name) == length && strncmp(table->name, word, length) == 0)
            return table;
    return NULL;
}

static bool set_value(const option *entry, const char *value, message *error) {
    if (entry->flag != NULL) {
        *entry->flag = true;
        return value == NULL || FAIL(error, "%s takes no value", entry->name);
    }
    if (value == NULL)
        return FAIL(error, "%s needs a value", entry->name);
    if (entry->text != NULL) {
        *entry->text = value;
        return true;
    }
    if (integer_list_parse(value, ',', entry->integer, 1) < 0 || *entry->integer < entry->min ||
        *entry->integer > entry->max)
        return FAIL(error, "%s %s: expected an integer from %" PRId64 " to %" PRId64, entry->name,
                    value, entry->min, entry->max);
    return true;
}

bool options_parse(int argc, char **argv, const option *table, operands *rest, message *error) {
    *rest = (operands){.count = 0, .words = argv + 1};
    bool options_ended = false;
    for (int i = 1; i < argc; i++) {
        char *word = argv[i];
        if (options_ended || word[0] != '-') {
            rest->words[rest->count++] = word;
            continue;
        }
        options_ended = strcmp(word, "--") == 0;
        if (options_ended)
            continue;
        size_t length = strcspn(word, "=");
        const option *entry = find_option(table, word, length);
        if (entry == NULL)
            return FAIL(error, "unknown option '%s'; --help lists them", word);
        const char *value = word[length] == '=' ? word + length + 1 : NULL;
        if (value == NULL && entry->flag == NULL && i + 1 < argc)
            value = argv[++i];
        if (!set_value(entry, value, error))
            return false;
    }
    return true;
}
