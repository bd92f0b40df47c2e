target_sources(wefft_objects PRIVATE error.c integer.c roots.c writer.c)
