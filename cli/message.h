/* Carries the cause of a failure up to the code that reports it. */
#ifndef WEFFT_CLI_MESSAGE_H
#define WEFFT_CLI_MESSAGE_H

#include <stdbool.h>

typedef struct message {
    char text[2048];
} message;

/* Formats the cause into `error`. */
void message_set(message *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* For `return FAIL(error, ...)`. A macro, so that static analysis sees the false. */
#define FAIL(error, ...) (message_set(error, __VA_ARGS__), false)

#endif
