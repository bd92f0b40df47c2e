/* Wisdom is of no use to wefft, but it is the user's: what is imported is kept, so that a program
 * that saves its wisdom writes back what FFTW had stored. Any thread may call these. */
#ifndef WEFFT_COMPAT_FFTW_WISDOM_H
#define WEFFT_COMPAT_FFTW_WISDOM_H

#include <stdbool.h>

/* Reads one list and nothing after it. NULL unless it is wisdom of this precision. The caller frees
 * the text. */
char *wisdom_read(int (*read)(void *), void *data);

/* Adds a list that wisdom_read gave. False if memory runs out. */
bool wisdom_keep(const char *list);

/* All that is kept, as one list, which the caller frees. NULL if memory runs out. */
char *wisdom_copy(void);

/* Whether the program has imported wisdom since it last forgot it. */
bool wisdom_is_imported(void);
void wisdom_set_imported(bool imported);

#endif
