target_sources(wefft_objects PRIVATE
  batched.c host.c host_loop.c kernel_frame.c products.c tiled.c ../gpu/drivers/blas.c
  ../gpu/drivers/openblas.c)
# In any build type, and with fused multiply-adds.
set_source_files_properties(host_loop.c TARGET_DIRECTORY wefft_objects
  PROPERTIES COMPILE_OPTIONS "-O3;-ffp-contract=fast")
