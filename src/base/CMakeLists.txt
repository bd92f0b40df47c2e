target_sources(wefft_objects PRIVATE error.c integer.c roots.c threads.c writer.c)
