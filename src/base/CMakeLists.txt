target_sources(wefft_objects PRIVATE bytes.c error.c host_memory.c integer.c roots.c threads.c writer.c)
