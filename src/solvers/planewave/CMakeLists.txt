target_sources(wefft_objects PRIVATE basis.c map.c moves.c packing.c routes.c stages.c task.c)

# In any build type, since the gathers are much of the work on the CPU. Scalar loops are shorter than
# emulated vector gathers, and so keep more cache misses in flight.
set_source_files_properties(moves.c TARGET_DIRECTORY wefft_objects
  PROPERTIES COMPILE_OPTIONS "-O3;-fno-tree-vectorize")
