add_subdirectory(planewave)
add_subdirectory(rz)
target_sources(wefft_objects PRIVATE r2r.c r2r_line.c)
target_sources(wefft_objects PRIVATE convolution.c fast_length.c kernel_spectrum.c pme.c
  pme_inputs.c pme_op.c)

# In any build type: the op's loops are much of a PME step on the CPU, and need the vectoriser.
set_source_files_properties(pme_op.c TARGET_DIRECTORY wefft_objects
  PROPERTIES COMPILE_OPTIONS "-O3;-ffp-contract=fast")

# Its ops would become vector gathers, which are slower than the scalar loads that they replace.
set_source_files_properties(r2r_line.c TARGET_DIRECTORY wefft_objects
  PROPERTIES COMPILE_OPTIONS -fno-tree-vectorize)
