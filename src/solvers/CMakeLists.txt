add_subdirectory(planewave)
target_sources(wefft_objects PRIVATE r2r.c r2r_line.c)
