target_sources(wefft_objects PRIVATE kernel_cache.c program.c)
add_subdirectory(../gpu/drivers drivers)
