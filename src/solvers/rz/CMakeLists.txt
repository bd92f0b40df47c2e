target_sources(wefft_objects PRIVATE
  basis.c bessel.c execute.c hankel.c least_squares.c plan.c planes.c task.c z_stage.c)
# In any build type: these loops are most of the time that a basis takes.
set_source_files_properties(least_squares.c TARGET_DIRECTORY wefft_objects
  PROPERTIES COMPILE_OPTIONS "-O3;-ffp-contract=fast")
