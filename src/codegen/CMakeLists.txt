target_sources(wefft_objects PRIVATE butterfly.c expr.c)
