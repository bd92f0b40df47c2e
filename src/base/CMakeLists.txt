target_sources(wefft_objects PRIVATE bytes.c error.c integer.c roots.c threads.c writer.c)
